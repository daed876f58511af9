package api

import (
	"context"
	"time"

	"aocitray/backend/dsh/model"
	"aocitray/backend/engine"
	"aocitray/backend/spend"
	"aocitray/backend/store"
)

// ModelRef names a model in the list of prices.
type ModelRef struct {
	Model string `json:"model"`
}

// ModelOffers lists DSH's models.
type ModelOffers struct {
	Offers []model.ListedModel `json:"offers"`
}

func init() {
	// The overview's total for all projects.
	register("spend.this_month", func(_ context.Context, e *engine.Engine, _ None) (spend.Total, error) {
		report, err := e.Spending.Report()
		return report.In(time.Now()), err
	})
	// A project's spending by month, its use by week, and what reading its index costs.
	registerForProject("spend.project", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (engine.ProjectSpending, error) {
		return e.SpendingOf(p)
	})
	// The prices in the currency of the setting jobs.currency.
	register("prices.list", func(_ context.Context, e *engine.Engine, _ None) (spend.PriceList, error) {
		return e.Spending.Prices()
	})
	// The price's currency and date are filled in here.
	register("prices.set", func(_ context.Context, e *engine.Engine, price spend.Price) (None, error) {
		return None{}, e.Spending.SetPrice(price)
	})
	register("prices.forget", func(_ context.Context, e *engine.Engine, request ModelRef) (None, error) {
		return None{}, e.Spending.ForgetPrice(request.Model)
	})
	// The choices for the setting jobs.model. It starts DSH, so ask only when the person wants to choose.
	register("dsh.models", func(ctx context.Context, e *engine.Engine, _ None) (ModelOffers, error) {
		offers, err := e.Models(ctx)
		return ModelOffers{Offers: offers}, err
	})
	// The consent to update by itself. It starts DSH. To agree, pass its account to project.configure
	// as auto_account, with auto_update and monthly_tokens.
	registerForProject("auto_update.terms", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (engine.AutoTerms, error) {
		return e.AutoTerms(ctx, p)
	})
}
