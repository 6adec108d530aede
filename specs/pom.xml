<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.latchwork</groupId>
    <artifactId>latchwork-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>latchwork-specs</artifactId>
  <name>Latchwork specifications</name>
  <description>What correct means: the operations of each algorithm, their sequential specification and a protocol.</description>

  <dependencies>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-algorithms</artifactId>
    </dependency>
  </dependencies>
</project>
