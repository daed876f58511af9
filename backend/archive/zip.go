package archive

import (
	"archive/zip"
	"bytes"
)

// Zip packs files, given by name, in memory.
func Zip(files map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for name, data := range files {
		member, err := writer.Create(name)
		if err != nil {
			return nil, err
		}
		_, _ = member.Write(data) // A buffer cannot fail.
	}
	err := writer.Close()
	return packed.Bytes(), err
}
