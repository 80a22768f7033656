@echo off
rem Runs the crypten command. It needs Java 17 or newer.
rem JAVA_HOME chooses the runtime. CRYPTEN_JAVA_OPTS adds JVM flags, separated by spaces, to every member.
setlocal
set "CRYPTEN_JAVA=java"
if defined JAVA_HOME set "CRYPTEN_JAVA=%JAVA_HOME%\bin\java"
set "CLASSPATH=%~dp0..\lib\*"
set "CRYPTEN_OPTIONS=@%~dp0..\lib\jvm.options"
set "CRYPTEN_CLASSES=%~dp0..\lib\classes"
set "CRYPTEN_SHARING="

call :find_archive
if defined CRYPTEN_SHARING goto run
if exist "%CRYPTEN_CLASSES%.failed" goto run
"%CRYPTEN_JAVA%" "%CRYPTEN_OPTIONS%" io.crypten4j.cli.internal.startup.ClassArchive "%CRYPTEN_CLASSES%" <nul >nul 2>&1
call :find_archive

:run
"%CRYPTEN_JAVA%" "%CRYPTEN_OPTIONS%" %CRYPTEN_SHARING% %CRYPTEN_JAVA_OPTS% io.crypten4j.cli.Crypten %*
exit /b %ERRORLEVEL%

rem The JVM itself says whether an archive for class-data sharing fits.
:find_archive
for %%a in ("%CRYPTEN_CLASSES%.jsa" "%CRYPTEN_CLASSES%-wide.jsa") do if exist %%a (
  "%CRYPTEN_JAVA%" "%CRYPTEN_OPTIONS%" -Xshare:on "-XX:SharedArchiveFile=%%~a" -XX:+PrintSharedArchiveAndExit <nul >nul 2>&1 && set CRYPTEN_SHARING="-XX:SharedArchiveFile=%%~a" "-Dcrypten.classes=%%~a"
)
exit /b 0
