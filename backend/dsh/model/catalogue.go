package model

import "context"

// ListedModel is a model that DSH lists.
type ListedModel struct {
	Provider     string `json:"provider"`
	ProviderName string `json:"provider_name"`
	Model        string `json:"model"`
	Name         string `json:"name"`
	// Efforts is empty for a model whose reasoning cannot be set.
	Efforts []Effort `json:"efforts"`
}

// Effort is a level of reasoning that a model takes.
type Effort struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// List starts DSH to ask for its models. It needs no key, and sends no model anything.
func List(ctx context.Context, options Options) ([]ListedModel, error) {
	relay, _, err := start(ctx, options, savedChoice(options.Home))
	if err != nil {
		return nil, err
	}
	defer relay.Close()
	id, events, stopListening := relay.listen()
	defer stopListening()
	go relay.write(map[string]any{"id": id, "list": true})
	answer, err := relay.next(ctx, events, startPatience)
	return answer.Offers, err
}
