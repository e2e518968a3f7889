; The Windows installer: for one user, with no administrator. make.py gives it Version and Root.
[Setup]
AppId=org.kith.Kith
AppName=Kith
AppVersion={#Version}
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DefaultDirName={userpf}\Kith
DisableProgramGroupPage=yes
LicenseFile={#Root}\LICENSE
SetupIconFile={#Root}\build\bundle\icons\kith.ico
UninstallDisplayIcon={app}\kithw.exe
OutputDir={#Root}\dist
OutputBaseFilename=Kith-{#Version}-setup
WizardStyle=modern

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Root}\dist\kith\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{userprograms}\Kith"; Filename: "{app}\kithw.exe"

[Registry]
; Kith writes this value when start at login is turned on.
Root: HKCU; Subkey: "Software\Microsoft\Windows\CurrentVersion\Run"; ValueType: none; ValueName: "org.kith.Kith"; Flags: dontcreatekey uninsdeletevalue

[Run]
Filename: "{app}\kithw.exe"; Description: "Start Kith"; Flags: nowait postinstall skipifsilent

[UninstallRun]
Filename: "{app}\kith.exe"; Parameters: "quit"; Flags: runhidden; RunOnceId: "Quit"
