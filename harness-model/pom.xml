<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.latchwork</groupId>
    <artifactId>latchwork-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>latchwork-harness-model</artifactId>
  <name>Latchwork model-checking harness</name>
  <description>Small scenarios on the shipped classes, run exhaustively under weak memory.</description>

  <dependencies>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-algorithms</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-specs</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-checker</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.latchwork</groupId>
      <artifactId>latchwork-harness-kit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
