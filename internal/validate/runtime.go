package validate

import (
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/schema"
)

func checkRuntime(object *document.Object) diag.List {
	var config mcfgv1.ContainerRuntimeConfig
	// The schema takes any text for a size.
	findings := object.Decode(&config)
	runtime := config.Spec.ContainerRuntimeConfig
	if runtime == nil {
		return findings
	}
	fail := func(name, problem, fix string) {
		findings = append(findings, object.Error("spec.containerRuntimeConfig."+name, problem, fix))
	}
	choose := func(name, value string, allowed ...string) {
		if value != "" && !slices.Contains(allowed, value) {
			fail(name, "is not an allowed value", schema.Choose(value, allowed))
		}
	}
	if limit := runtime.PidsLimit; limit != nil && *limit != 0 && *limit < 20 {
		fail("pidsLimit", "is too low", "use 20 or more")
	}
	if size := runtime.LogSizeMax; size != nil && size.Value() > 0 && size.Value() <= 8192 {
		fail("logSizeMax", "is too low", "use more than 8Ki, or -1 for no limit")
	}
	if size := runtime.OverlaySize; size != nil && size.Value() < 0 {
		fail("overlaySize", "is negative", "use a size such as 10Gi")
	}
	choose("logLevel", runtime.LogLevel, "fatal", "panic", "error", "warn", "info", "debug", "trace")
	choose("defaultRuntime", string(runtime.DefaultRuntime), "crun", "runc")
	return findings
}
