package spend

import (
	"os"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// aoci reckons so for an index, which is denser than source.
const indexBytesPerToken = 3

// ReadingCost is what it costs a conversation to read a whole index once.
type ReadingCost struct {
	Tokens int64        `json:"tokens"`
	Money  *store.Money `json:"money,omitempty"`
}

// IndexTokens is the size of the index that a repository has now.
func IndexTokens(root string) int64 {
	var size int64
	for _, volume := range aoci.Volumes() {
		if info, err := os.Stat(index.At(root).Path(volume)); err == nil {
			size += info.Size()
		}
	}
	return TokensOfIndexText(size)
}

// TokensOfIndexText is what that many bytes of entries come to.
func TokensOfIndexText(bytes int64) int64 { return bytes / indexBytesPerToken }

// Reading prices an index of that size as new input to a model.
func (l Ledger) Reading(model string, tokens int64) ReadingCost {
	prices, _ := l.Prices()
	return ReadingCost{Tokens: tokens, Money: prices.Quote(model, Tokens{Input: tokens})}
}
