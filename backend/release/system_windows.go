package release

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

func systemFolder() string { return `C:\aoci\bin` }

func userFolder() string { return filepath.Join(os.Getenv("LOCALAPPDATA"), "aoci", "bin") }

// makeFolder creates a folder that other accounts can only read and run from. One made under C:\ would
// inherit write access for every account, any of which could then plant a program for this one to run.
func makeFolder(dir string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	// Nothing inherited. Full control: this account, the system, administrators. Read and execute: users.
	descriptor, err := windows.SecurityDescriptorFromString(
		"D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;0x1200a9;;;BU)")
	if err != nil {
		return err
	}
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return err
	}
	attributes := windows.SecurityAttributes{SecurityDescriptor: descriptor}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	if err := windows.CreateDirectory(name, &attributes); err != nil {
		return &fs.PathError{Op: "mkdir", Path: dir, Err: err}
	}
	return nil
}

// processor is the machine's own, which is not ours when our amd64 build runs emulated on ARM.
func processor() string {
	const machineARM64 = 0xAA64
	var process, native uint16
	if windows.IsWow64Process2(windows.CurrentProcess(), &process, &native) == nil && native == machineARM64 {
		return "arm64"
	}
	return runtime.GOARCH
}
