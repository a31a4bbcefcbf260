<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hudidataframe</groupId>
    <artifactId>hudi-spark-dataframe-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>other-versions</artifactId>
  <packaging>pom</packaging>
  <description>Runs the tests in this folder with the jar as it is built, on releases that it does not support.</description>

  <modules>
    <module>hudi-1.0</module>
    <module>spark-4.0</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hudidataframe</groupId>
      <artifactId>hudi-spark-dataframe_2.12</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>${maven.multiModuleProjectDirectory}/other-versions/src/test/java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <unsupported.release>${unsupported.release}</unsupported.release>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
