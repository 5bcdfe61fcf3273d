<?xml version="1.0" encoding="UTF-8"?>
<!-- Fails if a program that was compiled against one jar could not link to another. `.ci/compare-api` names the two. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.larder</groupId>
  <artifactId>larder-released-api</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <build>
    <directory>${work}/report</directory>
    <defaultGoal>japicmp:cmp</defaultGoal>
    <plugins>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <configuration>
          <oldVersion>
            <file>
              <path>${old.jar}</path>
            </file>
          </oldVersion>
          <newVersion>
            <file>
              <path>${new.jar}</path>
            </file>
          </newVersion>
          <parameter>
            <excludes>
              <exclude>dev.larder.internal</exclude>
              <exclude>dev.larder.annotations.internal</exclude>
            </excludes>
            <skipPomModules>false</skipPomModules>
            <ignoreMissingClasses>true</ignoreMissingClasses>
            <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
            <onlyModified>true</onlyModified>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
          </parameter>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
