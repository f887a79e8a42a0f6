package install

import (
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/local"
	"slipway/internal/platform/none"
)

var platforms = map[installconfig.PlatformName]platform.Platform{
	installconfig.PlatformLocal:    local.Platform{},
	installconfig.PlatformNone:     none.Platform{},
	installconfig.PlatformExternal: none.Platform{},
}
