; The per-user installer. "go run ./build package" defines VERSION, NUMERIC_VERSION, SOURCE, ICON
; and OUTPUT. It ends no process: DSH may be using our gateway, and aoci may be writing an index.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
SetCompressorDictSize 64 ; Large enough to see that the console program repeats the windowed one.

!include FileFunc.nsh
!include MUI2.nsh
!include nsDialogs.nsh

!define NAME "AOCI Tray"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\AOCITray"
; As in backend/desktop/notify.
!define IDENTITY_KEY "Software\Classes\AppUserModelId\AOCITray.App"
!define SCHEME_KEY "Software\Classes\aoci-tray"
!define CLI '"$INSTDIR\aoci-tray-cli.exe"'

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "${NAME} ${VERSION}"
!ifdef SIGN
  !uninstfinalize 'go run . sign "%1"' = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\aoci-tray.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "open"
!define MUI_PAGE_HEADER_SUBTEXT "$(Purpose)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
UninstPage custom un.ShowChanges
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text id english chinese
  LangString ${id} ${LANG_ENGLISH} "${english}"
  LangString ${id} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Purpose "It keeps your projects' AOCI indexes connected to DSH and up to date." "让项目的 AOCI 索引连上 DSH，并保持最新。"
!insertmacro Text CannotWrite "A file in $INSTDIR could not be replaced. Check the free space and your antivirus program, then run this again." "无法替换 $INSTDIR 中的文件。请检查磁盘空间和杀毒软件，然后重新运行。"
!insertmacro Text LeaveTitle "Remove ${NAME}" "卸载 ${NAME}"
!insertmacro Text LeaveSubtitle "These changes will be undone. Your projects, their indexes and our backups of them stay." "将撤销以下改动。你的项目、索引及其备份都会保留。"
!insertmacro Text KeepDirect "Leave my projects connected to DSH, without ${NAME} (keeps aoci)" "卸载后仍让我的项目直接连接 DSH（保留 aoci）"
!insertmacro Text NotUndone "Some changes could not be undone, so DSH may still look for ${NAME}. Close DSH and retry, or ignore this to remove ${NAME} anyway." "部分改动未能撤销，DSH 可能仍会查找 ${NAME}。请关闭 DSH 后重试，或选择“忽略”继续卸载。"

VIProductVersion "${NUMERIC_VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "${NAME}"
VIAddVersionKey /LANG=0 FileDescription "${NAME} Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT License"

!macro EachProgram action
  !insertmacro ${action} aoci-tray-window.exe
  !insertmacro ${action} aoci-tray-cli.exe
  !insertmacro ${action} aoci-tray.exe
!macroend

!macro Stage program
  File "/oname=${program}.setup-new" "${SOURCE}\${program}"
!macroend

; A running program cannot be replaced or deleted, but it can be renamed.
!macro Place program
  GetTempFileName $0 "$INSTDIR"
  Delete $0
  Rename "$INSTDIR\${program}" "$0.setup-old"
  ClearErrors
  Rename "$INSTDIR\${program}.setup-new" "$INSTDIR\${program}"
  ${If} ${Errors}
    Rename "$0.setup-old" "$INSTDIR\${program}"
    Goto failed
  ${EndIf}
!macroend

Section
  SetOutPath "$INSTDIR"
  ClearErrors
  !insertmacro EachProgram Stage
  IfErrors failed
  !insertmacro EachProgram Place
  Delete "$INSTDIR\*.setup-old"
  File "${SOURCE}\*.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\aoci-tray.exe" open

  ; Start at login is the person's choice in the app, so an upgrade cannot bring it back.
  WriteRegStr HKCU "${IDENTITY_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${SCHEME_KEY}" "" "URL:${NAME}"
  WriteRegStr HKCU "${SCHEME_KEY}" "URL Protocol" ""
  WriteRegStr HKCU "${SCHEME_KEY}\shell\open\command" "" '"$INSTDIR\aoci-tray.exe" open -- "%1"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\aoci-tray.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1

  ; A tray that was running comes back as the new version.
  nsExec::ExecToStack '${CLI} quit --json'
  Pop $0
  Pop $0
  ClearErrors
  ${GetOptions} $0 "true" $0
  ${IfNot} ${Errors}
    Exec '"$INSTDIR\aoci-tray.exe" open --background'
  ${EndIf}
  Return

failed:
  Delete "$INSTDIR\*.setup-new"
  MessageBox MB_ICONSTOP "$(CannotWrite)" /SD IDOK
  SetErrorLevel 3
  Abort
SectionEnd

Var WithdrawOptions
Var ChangeList

Function un.onInit
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/KEEPDIRECT" $0
  ${IfNot} ${Errors}
    StrCpy $WithdrawOptions "--keep-direct"
  ${EndIf}
FunctionEnd

Function un.ShowChanges
  !insertmacro MUI_HEADER_TEXT "$(LeaveTitle)" "$(LeaveSubtitle)"
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateRichEdit} 0 0 100% -22u ""
  Pop $ChangeList
  SendMessage $ChangeList ${EM_SETREADONLY} 1 0
  ${NSD_CreateCheckbox} 0 -16u 100% 14u "$(KeepDirect)"
  Pop $0
  ${NSD_OnClick} $0 un.ToggleKeepDirect
  ${If} $WithdrawOptions != ""
    ${NSD_Check} $0
  ${EndIf}
  Call un.ListChanges
  nsDialogs::Show
FunctionEnd

Function un.ToggleKeepDirect
  Pop $0
  ${NSD_GetState} $0 $0
  StrCpy $WithdrawOptions ""
  ${If} $0 == ${BST_CHECKED}
    StrCpy $WithdrawOptions "--keep-direct"
  ${EndIf}
  Call un.ListChanges
FunctionEnd

; The list is UTF-8 and of any length, which NSIS strings cannot hold, so it goes through a file.
Function un.ListChanges
  InitPluginsDir
  SetOutPath "$PLUGINSDIR"
  nsExec::Exec '"$SYSDIR\cmd.exe" /d /s /c "${CLI} withdraw --dry-run $WithdrawOptions >changes.txt 2>&1"'
  Pop $0
  FileOpen $0 "$PLUGINSDIR\changes.txt" r
  System::Alloc 1048577
  Pop $1
  System::Call 'kernel32::ReadFile(p r0, p r1, i 1048576, *i 0, p 0)'
  FileClose $0
  System::Call '*(i 0, i 65001) p .r2'
  SendMessage $ChangeList ${EM_SETTEXTEX} $2 $1
  System::Free $1
  System::Free $2
FunctionEnd

; What is still running moves to the temporary folder, and runs on from there.
!macro Remove pattern
  Delete "$INSTDIR\${pattern}"
  FindFirst $1 $2 "$INSTDIR\${pattern}"
  ${DoWhile} $2 != ""
    GetTempFileName $0
    Delete $0
    Rename "$INSTDIR\$2" $0
    FindNext $1 $2
  ${Loop}
  FindClose $1
!macroend

Section Uninstall
  SetOutPath "$TEMP"
  nsExec::Exec '${CLI} quit'
  Pop $0
  ${Do}
    nsExec::Exec '${CLI} withdraw $WithdrawOptions'
    Pop $0
    ${IfThen} $0 == 0 ${|} ${Break} ${|}
    MessageBox MB_ABORTRETRYIGNORE|MB_ICONEXCLAMATION "$(NotUndone)" /SD IDABORT IDRETRY retry IDIGNORE remove
    SetErrorLevel 3
    Abort
  retry:
  ${Loop}

remove:
  ; By name, never recursively: the person may have chosen a folder that holds other things.
  !insertmacro EachProgram Remove
  !insertmacro Remove *.setup-old
  !insertmacro Remove .aoci-tray*
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\THIRD-PARTY.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey HKCU "${IDENTITY_KEY}"
  DeleteRegKey HKCU "${SCHEME_KEY}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
