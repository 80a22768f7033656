<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.crypten4j</groupId>
    <artifactId>crypten-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>crypten-src-test</artifactId>
  <description>Tests that cross modules and processes.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- Lets the build start on a platform without a profile below. -->
    <natives>linux-x86_64</natives>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-nn</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
      <classifier>${natives}</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>openblas</artifactId>
      <version>0.3.19-1.5.7</version>
      <classifier>${natives}</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>1.5.7</version>
      <classifier>${natives}</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- ND4J's native libraries, for the running platform only. -->
  <profiles>
    <profile>
      <id>linux-x86_64</id>
      <activation><os><name>Linux</name><arch>amd64</arch></os></activation>
      <properties><natives>linux-x86_64</natives></properties>
    </profile>
    <profile>
      <id>linux-arm64</id>
      <activation><os><name>Linux</name><arch>aarch64</arch></os></activation>
      <properties><natives>linux-arm64</natives></properties>
    </profile>
    <profile>
      <id>macosx-x86_64</id>
      <activation><os><family>mac</family><arch>x86_64</arch></os></activation>
      <properties><natives>macosx-x86_64</natives></properties>
    </profile>
    <profile>
      <id>macosx-arm64</id>
      <activation><os><family>mac</family><arch>aarch64</arch></os></activation>
      <properties><natives>macosx-arm64</natives></properties>
    </profile>
    <profile>
      <id>windows-x86_64</id>
      <activation><os><family>windows</family><arch>amd64</arch></os></activation>
      <properties><natives>windows-x86_64</natives></properties>
    </profile>
  </profiles>
</project>
