<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hudidataframe</groupId>
    <artifactId>other-versions</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>on-vendor-build</artifactId>
  <description>The build's own Spark and Hudi, the latter under a version that the jar does not list.</description>

  <properties>
    <unsupported.release>Hudi ${hudi.version}-acme-0</unsupported.release>
    <fallback.code>OTHER_RELEASE</fallback.code>
  </properties>

  <build>
    <testResources>
      <testResource>
        <directory>src/test/resources</directory>
        <filtering>true</filtering>
      </testResource>
    </testResources>
  </build>
</project>
