package proxy

import (
	"net/url"

	"github.com/mattn/go-ieproxy"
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
	// A set-up script ("PAC mode") comes before the manual proxy. Windows itself runs it.
	if script, _, _ := key.GetStringValue("AutoConfigURL"); script != "" && !IsLoopback(target) {
		conf := ieproxy.ProxyScriptConf{Active: true, PreConfiguredURL: script}
		if server := conf.FindProxyForURL(target.String()); server != "" {
			return manual{servers: server}.choose(target)
		}
	}
	if enabled, _, _ := key.GetIntegerValue("ProxyEnable"); enabled != 0 {
		settings.servers, _, _ = key.GetStringValue("ProxyServer")
	}
	return settings.choose(target)
}
