package spend

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/store"
)

const (
	million = 1_000_000
	// No model costs this much for a million tokens, so more is a slip of the finger.
	highestPrice = 100_000
	// The month of the price list at api-docs.deepseek.com that listPrices holds.
	listedIn = "2026-12"
)

// Price is what a million tokens of one model cost. With all three at zero there is no price.
type Price struct {
	Model    string         `json:"model"`
	Currency store.Currency `json:"currency"`
	Input    float64        `json:"input"`
	Cached   float64        `json:"cached"`
	Output   float64        `json:"output"`
	// HalfOffPeak halves the price outside DeepSeek's peak hours.
	HalfOffPeak bool `json:"half_off_peak"`
	// Date is the month of DeepSeek's list, or the day on which the person typed the price.
	Date string `json:"date"`
	// Own is true for a price that the person typed.
	Own bool `json:"own"`
}

// listPrices are DeepSeek's, at peak hours. It bills the older name of Flash as Flash.
var listPrices = []Price{
	{Model: "deepseek-flash", Currency: store.Yuan, Input: 2, Cached: 0.04, Output: 8},
	{Model: "deepseek-v4-flash", Currency: store.Yuan, Input: 2, Cached: 0.04, Output: 8},
	{Model: "deepseek-v4-pro", Currency: store.Yuan, Input: 9, Cached: 0.3, Output: 27},
	{Model: "deepseek-flash", Currency: store.Dollars, Input: 0.3, Cached: 0.006, Output: 1.2},
	{Model: "deepseek-v4-flash", Currency: store.Dollars, Input: 0.3, Cached: 0.006, Output: 1.2},
	{Model: "deepseek-v4-pro", Currency: store.Dollars, Input: 1.32, Cached: 0.044, Output: 3.96},
}

// atPeak is true on weekdays from 09:00 to 12:00 and from 14:00 to 18:00 in Beijing.
// China's public holidays are off-peak too, but we do not know them.
func atPeak(at time.Time) bool {
	beijing := at.UTC().Add(8 * time.Hour)
	if day := beijing.Weekday(); day == time.Saturday || day == time.Sunday {
		return false
	}
	hour := beijing.Hour()
	return (9 <= hour && hour < 12) || (14 <= hour && hour < 18)
}

// PriceList holds the prices in force, by model, in the person's currency.
type PriceList struct {
	Currency store.Currency `json:"currency"`
	Prices   []Price        `json:"prices"`
}

type ownPrices struct {
	Prices []Price `json:"prices"`
}

func (l Ledger) own() *store.Doc[ownPrices] {
	return store.NewDoc[ownPrices](l.Store, store.PricesFile, nil)
}

// currency follows the language until the person chooses one.
func (l Ledger) currency() store.Currency {
	settings, _ := l.Store.Settings.Read()
	chosen := store.Currency(settings.Jobs.Currency)
	switch {
	case chosen == store.Yuan || chosen == store.Dollars:
		return chosen
	case i18n.Choose(settings.Language) == i18n.Chinese:
		return store.Yuan
	}
	return store.Dollars
}

// Prices returns the person's prices, and DeepSeek's for the models that they have left alone.
// With an error the list is empty, so that tokens are shown alone.
func (l Ledger) Prices() (PriceList, error) {
	list := PriceList{Currency: l.currency(), Prices: []Price{}}
	own, err := l.own().Read()
	if err != nil {
		return list, err
	}
	for _, price := range own.Prices {
		price.Own = true
		list.offer(price)
	}
	for _, price := range listPrices {
		price.Date, price.HalfOffPeak = listedIn, true
		list.offer(price)
	}
	slices.SortFunc(list.Prices, func(a, b Price) int { return cmp.Compare(a.Model, b.Model) })
	return list, nil
}

// offer adds a price in the list's currency, unless its model has one already.
func (list *PriceList) offer(price Price) {
	if price.Currency == list.Currency && list.of(price.Model) == (Price{}) {
		list.Prices = append(list.Prices, price)
	}
}

// of is zero for a model that is not listed.
func (list PriceList) of(model string) Price {
	for _, price := range list.Prices {
		if price.Model == model {
			return price
		}
	}
	return Price{}
}

// Quote prices tokens that are yet to be spent. It takes the peak price, so that it is the same at
// any hour. It is nil when there is no price, or nothing to pay for.
func (list PriceList) Quote(model string, tokens Tokens) *store.Money {
	price := list.of(model)
	if price.Input+price.Cached+price.Output == 0 || tokens == (Tokens{}) {
		return nil
	}
	amount := price.Input*float64(tokens.Input) + price.Cached*float64(tokens.Cached) + price.Output*float64(tokens.Output)
	return &store.Money{Amount: amount / million, Currency: list.Currency}
}

// DearestMillion quotes a million tokens that are all new or all written, whichever costs more.
func (list PriceList) DearestMillion(model string) *store.Money {
	if price := list.of(model); price.Input > price.Output {
		return list.Quote(model, Tokens{Input: million})
	}
	return list.Quote(model, Tokens{Output: million})
}

// CostOf is Quote for a job that has run, at the hour when it began.
func (list PriceList) CostOf(job store.Run) *store.Money {
	money := list.Quote(job.Model, TokensOf(job))
	price := list.of(job.Model)
	if money != nil && price.HalfOffPeak && !atPeak(job.StartedAt) {
		money.Amount /= 2
	}
	return money
}

// SetPrice stores a price of the person's, in their currency and with today's date.
func (l Ledger) SetPrice(price Price) error {
	price.Model = strings.TrimSpace(price.Model)
	if price.Model == "" {
		return fault.New("price_no_model")
	}
	for _, amount := range []float64{price.Input, price.Cached, price.Output} {
		if amount < 0 || amount > highestPrice {
			return fault.New("price_out_of_range", "value", amount, "most", highestPrice)
		}
	}
	price.Currency = l.currency()
	price.Date = time.Now().Format(time.DateOnly)
	price.Own = true
	return l.replaceOwn(price.Model, price)
}

// ForgetPrice takes a price of the person's back. DeepSeek's is then in force, if it lists one.
func (l Ledger) ForgetPrice(model string) error { return l.replaceOwn(model) }

func (l Ledger) replaceOwn(model string, with ...Price) error {
	currency := l.currency()
	return l.own().Update(func(own *ownPrices) {
		others := slices.DeleteFunc(own.Prices, func(p Price) bool { return p.Model == model && p.Currency == currency })
		own.Prices = slices.Concat(others, with)
	})
}
