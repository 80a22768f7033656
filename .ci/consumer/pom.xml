<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project. check-release copies it out of the checkout, and sets crypten.version. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>consumer</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-nn</artifactId>
      <version>${crypten.version}</version>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-junit</artifactId>
      <version>${crypten.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- Maven 3.8's own choices predate Java 17 and JUnit 5. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Uses the BOM, and shows that gRPC's older protobuf does not displace ours. -->
    <profile>
      <id>bom</id>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>io.crypten4j</groupId>
            <artifactId>crypten-bom</artifactId>
            <version>${crypten.version}</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
        </dependencies>
      </dependencyManagement>
      <dependencies>
        <dependency>
          <groupId>io.crypten4j</groupId>
          <artifactId>crypten-federated</artifactId>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
