package installconfig

import "reflect"

// Origin knows where each of a pool's settings is written.
type Origin struct {
	own, shared string
	inherited   map[string]bool
}

func settingsPath(cloud PlatformName, pool string) string { return pool + ".platform." + string(cloud) }

func defaultSettingsPath(cloud PlatformName) string {
	return "platform." + string(cloud) + ".defaultMachinePlatform"
}

// inherit completes a copy of the settings of the pool at path from a cloud's defaultMachinePlatform.
// Either may be nil. Structs are completed field by field, and what is behind a pointer as a whole.
func inherit[P any](cloud PlatformName, path string, own, shared *P) (settings P, origin Origin) {
	origin = Origin{own: settingsPath(cloud, path), shared: defaultSettingsPath(cloud), inherited: map[string]bool{}}
	if own != nil {
		settings = *own
	}
	if shared == nil {
		shared = new(P)
	}
	origin.complete(reflect.ValueOf(&settings).Elem(), reflect.ValueOf(*shared), "")
	return settings, origin
}

func (o Origin) complete(own, shared reflect.Value, prefix string) {
	for name, field := range fields(own.Type()) {
		switch own, shared := own.FieldByIndex(field.Index), shared.FieldByIndex(field.Index); {
		case own.Kind() == reflect.Struct:
			o.complete(own, shared, prefix+name+".")
		case !isBlank(own):
		case isBlank(shared):
			own.SetZero()
		default:
			own.Set(shared)
			o.inherited[prefix+name] = true
		}
	}
}

// isBlank also covers the mappings of empty strings that openshift-install writes for what is not set.
func isBlank(v reflect.Value) bool {
	return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 ||
		v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.Struct && v.Elem().IsZero()
}

// Field gives the path at which a setting such as osDisk.diskType is written, or else where the pool would have it.
func (o Origin) Field(name string) string {
	for path := range lineage(name) {
		if o.inherited[path] {
			return o.shared + "." + name
		}
	}
	return o.own + "." + name
}
