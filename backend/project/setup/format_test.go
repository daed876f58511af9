package setup

import (
	"testing"

	"aocitray/backend/store/storetest"
)

func TestFormatOneOpensWhole(t *testing.T) {
	storetest.AssertOpensWhole(t, New(storetest.Format1(t), nil).journals)
}
