package proxy

import (
	"net/url"

	"golang.org/x/sys/windows/registry"
)

const internetSettings = `Software\Microsoft\Windows\CurrentVersion\Internet Settings`

func system(target *url.URL) (*url.URL, error) {
	key, err := registry.OpenKey(registry.CURRENT_USER, internetSettings, registry.QUERY_VALUE)
	if err != nil {
		return nil, nil
	}
	defer key.Close()
	var settings manual
	settings.bypass, _, _ = key.GetStringValue("ProxyOverride")
	if enabled, _, _ := key.GetIntegerValue("ProxyEnable"); enabled != 0 {
		settings.servers, _, _ = key.GetStringValue("ProxyServer")
	}
	return settings.choose(target)
}
