<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.latchwork</groupId>
    <artifactId>latchwork-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>latchwork-checker</artifactId>
  <name>Latchwork checker</name>
  <description>A model checker that runs unchanged Java bytecode under the RC11 weak memory model.</description>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <!-- Only for @ModelCheck, whose users have it already. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.latchwork.checker</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- Only the top package is API. The others are read, but not documented. -->
          <legacyMode>true</legacyMode>
          <excludePackageNames>io.latchwork.checker.*</excludePackageNames>
          <additionalOptions>-sourcepath '${project.build.sourceDirectory}'</additionalOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
