; Installs for one user, with no admin rights. pack_windows.py defines VERSION, BUNDLE, ICON and OUTPUT.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "TCML"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\TCML"
BrandingText "TCML ${VERSION}"

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\TCML"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs TCML ${VERSION} for you alone. It needs no administrator.$\r$\n$\r$\nSettings and progress from an earlier version are kept."
!define MUI_FINISHPAGE_RUN "$INSTDIR\tcml.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program while it runs.
!macro RequireClosed FILE
  ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Close TCML to go on." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only our own files, as the user may have saved lessons here.
!macro RemoveProgram
  !insertmacro RequireClosed tcml.exe
  !insertmacro RequireClosed tcml.com
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\tcml.exe"
  Delete "$INSTDIR\tcml.com"
  Delete "$INSTDIR\LICENCES.txt"
!macroend

; SIGN is + or -. A Path too long for the strings of NSIS reads as empty, and must be left alone.
!macro ChangePath SIGN
  ReadRegStr $0 HKCU "Environment" "Path"
  StrLen $1 "$0;$INSTDIR;;"
  IntOp $1 $1 + 16
  ${If} $0 != ""
  ${AndIf} $1 < ${NSIS_MAX_STRLEN}
    ${WordAdd} "$0" ";" "${SIGN}$INSTDIR" $0
    WriteRegExpandStr HKCU "Environment" "Path" "$0"
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  ${Else}
    DetailPrint "Your Path was left as it is."
  ${EndIf}
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$PROFILE" ; the shortcut's working folder, where file dialogs first open
  CreateShortcut "$SMPROGRAMS\TCML.lnk" "$INSTDIR\tcml.exe"

  WriteRegStr HKCU "${CLASSES}\.tcml" "" "TCML.Lesson"
  WriteRegStr HKCU "${CLASSES}\TCML.Lesson" "" "TCML lesson"
  WriteRegStr HKCU "${CLASSES}\TCML.Lesson\DefaultIcon" "" "$INSTDIR\tcml.exe,0"
  WriteRegStr HKCU "${CLASSES}\TCML.Lesson\shell\open\command" "" '"$INSTDIR\tcml.exe" "%1"'
  !insertmacro AnnounceAssociations

  WriteRegStr HKCU "${LISTING}" "DisplayName" "TCML"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\tcml.exe"
  WriteRegStr HKCU "${LISTING}" "Publisher" "The TCML authors"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
  !insertmacro ChangePath +
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\TCML.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.tcml" ""
  ${If} $0 == "TCML.Lesson"
    DeleteRegKey HKCU "${CLASSES}\.tcml"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\TCML.Lesson"
  !insertmacro AnnounceAssociations
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro ChangePath -
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
