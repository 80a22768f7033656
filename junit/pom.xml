<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.crypten4j</groupId>
    <artifactId>crypten-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>crypten-junit</artifactId>
  <description>A JUnit 5 extension that runs one test at every party.</description>

  <properties>
    <module.name>io.crypten4j.junit</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-core</artifactId>
    </dependency>
    <!-- The whole of Jupiter, so that a version which the user declares replaces all of it. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-engine</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Surefire supplies the one that fits. -->
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
