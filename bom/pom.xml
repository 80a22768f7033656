<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, whose versions of other libraries would reach every project that imports this. -->
  <groupId>io.crypten4j</groupId>
  <artifactId>crypten-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <description>One version for all of CrypTen4J's modules.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-comm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-autograd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-nn</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-data</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-federated</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-inspector</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-gpu</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.crypten4j</groupId>
        <artifactId>crypten-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
