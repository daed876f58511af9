package release

import (
	"testing"

	"aocitray/backend/store/storetest"
)

func TestFormatOneOpensWhole(t *testing.T) {
	m := New(storetest.Format1(t))
	storetest.AssertOpensWhole(t, m.record)
	storetest.AssertOpensWhole(t, m.listing)
}
