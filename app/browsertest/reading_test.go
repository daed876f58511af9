package browsertest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/store"
)

func TestTheWayOfReadingIsChosenWithItsCostInView(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	root := m.attached("storefront", sampleFiles(12))

	m.drive("reading", nil)

	p, _ := m.Project(root)
	assert.Equal(t, store.ReadBrief, p.Reading)
}
