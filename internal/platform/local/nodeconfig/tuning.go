package nodeconfig

import (
	"encoding/json"
	"errors"
	"fmt"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"
	jsonpatch "github.com/evanphx/json-patch/v5"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
)

const unsupported = "is not supported on local nodes"

// translate turns a KubeletConfig or a ContainerRuntimeConfig into files, and gives the stem of their MachineConfig's name.
func translate(object *document.Object, kubeletSettings []byte) (string, ignition.Config, diag.List) {
	if object.Kind == "KubeletConfig" {
		contents, findings := translateKubelet(object, kubeletSettings)
		return "kubelet", contents, findings
	}
	contents, findings := translateRuntime(object)
	return "containerruntime", contents, findings
}

// translateKubelet lays the user's settings over ours.
func translateKubelet(object *document.Object, settings []byte) (ignition.Config, diag.List) {
	var tuning mcfgv1.KubeletConfig
	findings, spec := object.Decode(&tuning), &tuning.Spec
	if ptr.Deref(spec.AutoSizingReserved, false) {
		findings = append(findings, object.Error("spec.autoSizingReserved", unsupported, "set kubeletConfig.systemReserved"))
	}
	if spec.TLSSecurityProfile != nil {
		findings = append(findings, object.Error("spec.tlsSecurityProfile", unsupported, "set kubeletConfig.tlsMinVersion and tlsCipherSuites"))
	}
	merged, err := yaml.YAMLToJSON(settings)
	overlay := func(patch []byte) {
		if err == nil {
			merged, err = jsonpatch.MergePatch(merged, patch)
		}
	}
	if spec.KubeletConfig != nil {
		overlay(spec.KubeletConfig.Raw)
		var settings map[string]json.RawMessage
		_ = json.Unmarshal(spec.KubeletConfig.Raw, &settings) // what is no mapping is reported below
		for _, name := range []string{"healthzPort", "healthzBindAddress"} {
			if settings[name] != nil {
				findings = append(findings, object.Error("spec.kubeletConfig."+name, "is where a node checks that its kubelet works", "remove it"))
			}
		}
	}
	if spec.LogLevel != nil {
		overlay(fmt.Appendf(nil, `{"logging": {"verbosity": %d}}`, *spec.LogLevel))
	}
	text, errText := yaml.JSONToYAML(merged)
	if errors.Join(err, errText) != nil {
		findings = append(findings, object.Error("spec.kubeletConfig", "is not a mapping of the kubelet's settings", ""))
	}
	return config([]ignition.File{machineconfig.File(kubeletConfigFile, 0o644, text)}), findings
}

// translateRuntime gives the two limits to the kubelet, which enforces them where the runtime is containerd.
func translateRuntime(object *document.Object) (ignition.Config, diag.List) {
	var tuning mcfgv1.ContainerRuntimeConfig
	findings := object.Decode(&tuning)
	runtime := ptr.Deref(tuning.Spec.ContainerRuntimeConfig, mcfgv1.ContainerRuntimeConfiguration{})
	refuse := func(field string, used bool) {
		if used {
			findings = append(findings, object.Error("spec.containerRuntimeConfig."+field, unsupported, "remove it"))
		}
	}
	refuse("overlaySize", runtime.OverlaySize != nil && !runtime.OverlaySize.IsZero())
	refuse("defaultRuntime", runtime.DefaultRuntime == mcfgv1.ContainerRuntimeDefaultRuntimeCrun)
	refuse("logSizeMax", runtime.LogSizeMax != nil && runtime.LogSizeMax.Sign() < 0)

	var files []ignition.File
	if runtime.LogLevel != "" {
		files = append(files, machineconfig.File(containerdConfigFile, 0o644, fmt.Appendf(nil, "%s\n[debug]\nlevel = %q\n", containerdConfig, runtime.LogLevel)))
	}
	limits := struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Pids       int64  `json:"podPidsLimit,omitempty"`
		LogSize    string `json:"containerLogMaxSize,omitempty"`
	}{APIVersion: "kubelet.config.k8s.io/v1beta1", Kind: "KubeletConfiguration", Pids: ptr.Deref(runtime.PidsLimit, 0)}
	if size := runtime.LogSizeMax; size != nil && size.Sign() > 0 {
		limits.LogSize = size.String()
	}
	if limits.Pids != 0 || limits.LogSize != "" {
		text, _ := json.Marshal(limits) // plain data
		files = append(files, machineconfig.File(kubeletConfigFile+".d/01-ctrcfg.conf", 0o644, text))
	}
	return config(files), findings
}
