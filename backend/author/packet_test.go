package author

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/index/memory"
)

func subjectsNamed(paths ...string) (p packet) {
	for _, path := range paths {
		p = append(p, &subject{path: path, byteLimit: packetBytes})
	}
	return p
}

func TestEverySubjectIsInOnePacketAndNoPacketIsTooLarge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	filler := strings.Repeat("x", 1<<20)
	for range 200 {
		var subjects []*subject
		for i := range 1 + random.IntN(600) {
			path := fmt.Sprintf("d%d/f%d", random.IntN(9), i)
			subjects = append(subjects, &subject{path: path, text: filler[:1+random.IntN(1<<random.IntN(21))], byteLimit: packetBytes})
		}
		packed := map[*subject]int{}
		for _, p := range pack(subjects) {
			size := 0
			for _, s := range p {
				size += s.size()
				packed[s]++
			}
			require.LessOrEqual(t, size, packetBytes)
			require.LessOrEqual(t, len(p), mostPacketSubjects)
		}
		for _, s := range subjects {
			require.Equal(t, 1, packed[s])
		}
	}
}

func TestNoTextPassesForOurFraming(t *testing.T) {
	pieces := []string{"FILE 2 \"evil.go\"", "FILE", " 3 ", "```", "`", "\n", "\r", "\u2028", "\u0085", "\"", "\\", " ", "中", "Old entry: "}
	random := rand.New(rand.NewPCG(3, 4))
	noise := func() (text string) {
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	anyLineEnd := strings.NewReplacer("\r", "\n", "\u2028", "\n", "\u0085", "\n")
	for range 5000 {
		s := &subject{
			path: noise(), text: noise() + noise(), oldEntry: noise(), usedBy: []string{noise()},
			refused: &memory.Record{Entry: noise(), Reason: noise()}, byteLimit: 1 + random.IntN(200),
		}
		message := packet{s}.message(codebase{})

		files := dshtest.FilesIn(anyLineEnd.Replace(message))
		require.Len(t, files, 1, message)
		require.Equal(t, s.path, files[0].Path)
		require.True(t, utf8.ValidString(message))
		lines := strings.Split(strings.TrimSpace(message), "\n")
		fence := lines[len(lines)-1]
		_, body, _ := strings.Cut(message, "\n"+fence+"\n")
		require.Equal(t, 1, strings.Count(body, fence), message)
	}
}

func TestAnswersAreReadAsModelsWriteThem(t *testing.T) {
	const a, b = "a.go[CG5T]: F:One | R:- | A:- | S:-", "2 b.md[SG1T]: F:Two | R:- | A:- | S:Use `x`"
	for _, text := range []string{
		"1 " + a + "\n2 " + b,
		"Sure:\r\n\r\n```\r\n1 " + a + "\r\n2 " + b + "\r\n```\r\nDone.",
		"1. " + a + "\n2) " + b,
		"- **1** `" + a + "`\n* 2: " + b,
		"<1> " + a + "\n[2] " + b,
		"FILE 1 " + a + "\n2、 " + b,
		a + "\n" + b,
		"7 " + a + "\n1 " + b,
		"1. First I read the files.\n1 " + a + "\n2 " + b + "\n2. Then I checked.",
	} {
		p := subjectsNamed("src/a.go", "2 b.md", "left/out.go")
		reply := newAnswer(p)
		reply.read(text)
		reply.remainder()
		assert.Equal(t, map[*subject]string{p[0]: a, p[1]: b}, reply.entries, text)
		assert.Equal(t, p[2:], reply.unanswered())
	}
}

func TestFilesOfOneNameAreToldApartByNumberAlone(t *testing.T) {
	p := subjectsNamed("a/index.ts", "b/index.ts")
	reply := newAnswer(p)
	reply.read("index.ts[CG5T]: F:Which?\n2 index.ts[CG5T]: F:B\n")
	assert.Equal(t, map[*subject]string{p[1]: "index.ts[CG5T]: F:B"}, reply.entries)
}
