<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.latchwork</groupId>
    <artifactId>latchwork-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>latchwork-harness-proof</artifactId>
  <name>Latchwork proof harness</name>
  <description>Proves the protocols for any number of threads.</description>

  <dependencies>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-harness-kit</artifactId>
    </dependency>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-specs</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.aqua</groupId>
      <artifactId>z3-turnkey</artifactId>
      <version>4.14.1</version>
    </dependency>
  </dependencies>
</project>
