<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hudidataframe</groupId>
    <artifactId>hudi-spark-dataframe-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>parity-tests</artifactId>
  <name>parity-tests</name>

  <properties>
    <scalatest.engine>junit-5-13_2.12</scalatest.engine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hudidataframe</groupId>
      <artifactId>${jar.artifact}</artifactId>
      <version>${project.version}</version>
      <classifier>${jar.classifier}</classifier>
    </dependency>
    <dependency>
      <!-- A second opinion on what a statement means. -->
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_${scala.line}</artifactId>
      <version>${delta.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- ScalaTest as a JUnit Platform engine, so that its suite shares the JVM and the Spark context. -->
      <groupId>org.scalatestplus</groupId>
      <artifactId>${scalatest.engine}</artifactId>
      <version>3.2.19.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.scalatest</groupId>
      <artifactId>scalatest-funsuite_${scala.line}</artifactId>
      <version>3.2.19</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <!-- Small writes keep one core busy, not two. -->
              <forkCount>2</forkCount>
              <excludes>
                <exclude>**/faults/**</exclude>
                <exclude>**/*$*</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <!-- In a JVM of their own, whose Spark retries tasks and has a faulty disk. -->
            <id>faults</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/faults/*Test.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>net.alchim31.maven</groupId>
        <artifactId>scala-maven-plugin</artifactId>
        <version>4.9.5</version>
        <configuration>
          <scalaVersion>${scala.version}</scalaVersion>
          <!-- Against the compiled harness: Scala 2.12 cannot parse Java 17 sources. -->
          <recompileMode>all</recompileMode>
          <sendJavaToScalac>false</sendJavaToScalac>
          <checkMultipleScalaVersions>false</checkMultipleScalaVersions>
          <args>
            <!-- The plugin leaves its own output folder, which holds the harness, off the class path. -->
            <arg>-bootclasspath</arg>
            <arg>${project.build.testOutputDirectory}</arg>
            <arg>-deprecation</arg>
            <arg>-Xfatal-warnings</arg>
          </args>
          <jvmArgs>
            <jvmArg>-XX:TieredStopAtLevel=1</jvmArg>
          </jvmArgs>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>testCompile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark4</id>
      <properties>
        <scalatest.engine>junit-5-12_2.13</scalatest.engine>
      </properties>
    </profile>
  </profiles>
</project>
