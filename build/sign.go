package main

import (
	"os"
	"path/filepath"
)

const certificateVariable = "AOCI_TRAY_CERTIFICATE"

func signing() bool { return os.Getenv(certificateVariable) != "" }

// sign adds Authenticode signatures, when a certificate is given.
func sign(paths []string) error {
	if !signing() {
		return nil
	}
	scratch, err := os.MkdirTemp("", "signing")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// The password goes in a file, because other users can read a command line.
	password := filepath.Join(scratch, "password")
	if err := os.WriteFile(password, []byte(os.Getenv("AOCI_TRAY_CERTIFICATE_PASSWORD")+"\n"), 0o600); err != nil {
		return err
	}
	for _, path := range paths {
		if err := signInPlace(path, password); err != nil {
			return err
		}
	}
	return nil
}

func signInPlace(path, passwordFile string) error {
	signed := path + ".signed"
	args := []string{"sign", "-pkcs12", os.Getenv(certificateVariable), "-readpass", passwordFile, "-h", "sha256", "-n", "AOCI Tray"}
	if service := os.Getenv("AOCI_TRAY_TIMESTAMP"); service != "" {
		args = append(args, "-ts", service)
	}
	args = append(args, "-in", path, "-out", signed)
	if err := run(command("osslsigncode", args...)); err != nil {
		return err
	}
	return os.Rename(signed, path)
}
