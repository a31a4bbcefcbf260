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
  <description>Runs the jar as it is built on releases that it does not list. Its children share the tests in src/shared.</description>

  <modules>
    <module>hudi-1.0</module>
    <module>other-spark</module>
    <module>vendor-build</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <fallback.code>OTHER_JAR</fallback.code>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hudidataframe</groupId>
      <artifactId>${jar.artifact}</artifactId>
      <version>${project.version}</version>
      <classifier>${jar.classifier}</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>shared-tests</id>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../src/shared</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
            <fallback.code>${fallback.code}</fallback.code>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark4</id>
      <modules>
        <module>spark-4.1</module>
      </modules>
    </profile>
  </profiles>
</project>
