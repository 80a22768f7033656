@echo off
rem Runs the crypten command. It needs Java 17 or newer.
rem JAVA_HOME chooses the runtime. CRYPTEN_JAVA_OPTS adds JVM flags, separated by spaces, to every member.
setlocal
set "CRYPTEN_JAVA=java"
if defined JAVA_HOME set "CRYPTEN_JAVA=%JAVA_HOME%\bin\java"
set "CLASSPATH=%~dp0..\lib\*"
"%CRYPTEN_JAVA%" "@%~dp0..\lib\jvm.options" %CRYPTEN_JAVA_OPTS% io.crypten4j.cli.Crypten %*
exit /b %ERRORLEVEL%
