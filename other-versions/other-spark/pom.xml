<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hudidataframe</groupId>
    <artifactId>other-versions</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>on-other-spark</artifactId>
  <description>The line of Spark that the jar is not built for.</description>

  <properties>
    <scala.line>2.13</scala.line>
    <spark.line>4.0</spark.line>
    <spark.version>4.0.2</spark.version>
    <hudi.version>1.2.1</hudi.version>
    <unsupported.release>Spark ${spark.version}</unsupported.release>
  </properties>

  <profiles>
    <profile>
      <id>spark4</id>
      <properties>
        <scala.line>2.12</scala.line>
        <spark.line>3.5</spark.line>
        <spark.version>3.5.5</spark.version>
        <hudi.version>1.2.0</hudi.version>
      </properties>
    </profile>
  </profiles>
</project>
