<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.crypten4j</groupId>
    <artifactId>crypten-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>crypten-core</artifactId>
  <description>Sessions, secret-shared tensors and the protocols behind them.</description>

  <properties>
    <module.name>io.crypten4j.core</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-comm</artifactId>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-crypto</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-api</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
      </plugin>
      <!-- src-test holds the OpenCL kernel to the same contract. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>test-jar</goal></goals>
            <configuration>
              <includes>
                <include>**/kernels/KernelContract*</include>
                <include>**/kernels/NaiveKernel*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The incubator module's warning would fail -Werror, so its users are compiled apart. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <excludes>
                <exclude>**/kernels/**/Vector*.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>vector-compile</id>
            <goals><goal>compile</goal></goals>
            <configuration>
              <includes>
                <include>**/kernels/**/Vector*.java</include>
              </includes>
              <proc>none</proc>
              <implicit>none</implicit>
              <showWarnings>false</showWarnings>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.moditect</groupId>
        <artifactId>moditect-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
