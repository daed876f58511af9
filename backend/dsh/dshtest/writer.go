package dshtest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// File is a file or a table in the packet of an index job.
type File struct {
	Number int
	Path   string
	// Text is all that the packet says of it, from its FILE line on.
	Text string
}

var fileLine = regexp.MustCompile(`(?m)^FILE (\d+) ("(?:[^"\\]|\\.)*")`)

// FilesIn finds the files that a packet's message introduces.
func FilesIn(message string) (files []File) {
	found := fileLine.FindAllStringSubmatchIndex(message, -1)
	for i, at := range found {
		file := File{Text: message[at[0]:]}
		if i+1 < len(found) {
			file.Text = message[at[0]:found[i+1][0]]
		}
		file.Number, _ = strconv.Atoi(message[at[2]:at[3]])
		_ = json.Unmarshal([]byte(message[at[4]:at[5]]), &file.Path)
		files = append(files, file)
	}
	return files
}

// Files lists the files of a packet.
func (r Request) Files() []File { return FilesIn(r.Messages[len(r.Messages)-1].Text) }

// Entry is a valid placeholder for the file, which differs with what the packet says of it.
func (f File) Entry() string {
	tags := "CG5T"
	if strings.HasPrefix(f.Path, "database://") {
		tags = "EB5T"
	}
	_, said, _ := strings.Cut(f.Text, "\n")
	revision := sha256.Sum256([]byte(strings.TrimSpace(said)))
	return fmt.Sprintf("%s[%s]: F:Sample item at revision %.3x | R:- | A:- | S:-", path.Base(f.Path), tags, revision)
}

// Answer gives a numbered line for each file, with its entry from write.
func Answer(files []File, write func(File) string) string {
	var lines []string
	for _, file := range files {
		lines = append(lines, fmt.Sprintf("%d %s", file.Number, write(file)))
	}
	return strings.Join(lines, "\n")
}

// Writer plays a model that answers an index job's packets with placeholders.
func Writer(r Request) Step { return Say(Answer(r.Files(), File.Entry)) }
