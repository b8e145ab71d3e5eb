; The Windows installer, for the current user only. build_installer.py defines VERSION, BUNDLE, OUTPUT, ICON and
; KILOBYTES, and writes REMOVALS, which names each file and folder of the bundle.
Unicode true
; A 64-bit installer also runs under a Wine that has no 32-bit half. NSIS for Windows builds only 32-bit ones.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
    Target amd64-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user

!include LogicLib.nsh
!include MUI2.nsh

!define CLASSES "Software\Classes"
!define KIND "Perceptron.Project"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\perceptron-gui"

Name "Perceptron"
BrandingText "perceptron-gui ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Perceptron"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Perceptron ${VERSION} for you alone, and needs no administrator.$\n$\n\
    It adds Perceptron to the Start menu, and opens .perceptron files with it.$\n$\n\
    Perceptron is free, under the MIT licence. Help > About leads to the licences of its libraries."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Perceptron.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a running program. Going on would leave half of it behind.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Perceptron is running. Close it, then retry." /SD IDCANCEL IDRETRY`
            Abort "Perceptron is running. Nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

!macro AnnounceAssociations
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section
    !insertmacro WaitUntilClosed Perceptron.exe
    !insertmacro WaitUntilClosed perceptron-gui.exe
    ; An earlier version goes first, or Python would import the files that only it had.
    ReadRegStr $1 HKCU "${LISTING}" "InstallLocation"
    ${If} $1 != ""
    ${AndIf} ${FileExists} "$1\Uninstall.exe"
        ExecWait '"$1\Uninstall.exe" /S _?=$1' $0 ; with _?= it runs in place, and cannot delete itself
        ${If} $0 != 0
            Abort "The earlier version, in $1, could not be removed."
        ${EndIf}
        Delete "$1\Uninstall.exe"
        RMDir "$1"
    ${EndIf}

    ; The uninstaller comes first, so that an install that is cut short can be removed.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    WriteRegStr HKCU "${LISTING}" "DisplayName" "Perceptron"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\Perceptron.exe"
    WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" ${KILOBYTES}
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1

    File /r "${BUNDLE}"
    CreateShortcut "$SMPROGRAMS\Perceptron.lnk" "$INSTDIR\Perceptron.exe"

    WriteRegStr HKCU "${CLASSES}\.perceptron" "" "${KIND}"
    WriteRegStr HKCU "${CLASSES}\${KIND}" "" "Perceptron project"
    WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "$INSTDIR\Perceptron.exe,0"
    WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"$INSTDIR\Perceptron.exe" "%1"'
    !insertmacro AnnounceAssociations
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed Perceptron.exe
    !insertmacro WaitUntilClosed perceptron-gui.exe
    ; Files go by name, and folders only when empty, so whatever the user saved here stays.
    !include /CHARSET=UTF8 "${REMOVALS}"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Perceptron.lnk"

    ReadRegStr $0 HKCU "${CLASSES}\.perceptron" ""
    ${If} $0 == "${KIND}" ; another program may have taken it since
        DeleteRegValue HKCU "${CLASSES}\.perceptron" ""
        DeleteRegKey /ifempty HKCU "${CLASSES}\.perceptron"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${KIND}"
    !insertmacro AnnounceAssociations
    DeleteRegKey HKCU "${LISTING}"
SectionEnd
