@echo off
rem Runs Flowstamp on Java 17 or later. JAVA_HOME picks the Java; JAVA_OPTS adds options to it.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 %JAVA_OPTS% -jar "%~dp0..\lib\flowstamp.jar" %*
exit /b %ERRORLEVEL%
