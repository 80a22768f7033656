<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.crypten4j</groupId>
    <artifactId>crypten-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>crypten-cli</artifactId>
  <description>The crypten command.</description>

  <properties>
    <module.name>io.crypten4j.cli</module.name>
  </properties>

  <dependencies>
    <!-- First on the class path, since JDK 17 cannot archive its classes and must search for each. -->
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-data</artifactId>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-federated</artifactId>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-inspector</artifactId>
    </dependency>
    <dependency>
      <groupId>io.crypten4j</groupId>
      <artifactId>crypten-gpu</artifactId>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>src/main/templates</directory>
        <filtering>true</filtering>
      </resource>
      <resource>
        <directory>src/archive/lib</directory>
        <includes><include>jvm.options</include></includes>
        <targetPath>io/crypten4j/cli/spi</targetPath>
      </resource>
    </resources>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <version>3.8.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals><goal>single</goal></goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/archive/assembly.xml</descriptor>
                  </descriptors>
                  <finalName>crypten-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
