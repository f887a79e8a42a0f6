package manifests

import (
	configv1 "github.com/openshift/api/config/v1"
	operatorv1alpha1 "github.com/openshift/api/operator/v1alpha1"

	"slipway/internal/document"
	"slipway/internal/installconfig"
)

func mirrors(config *installconfig.Config) []Manifest {
	switch {
	case len(config.ImageDigestSources) > 0:
		return []Manifest{digestMirrorSet(config.ImageDigestSources)}
	case len(config.ImageContentSources) > 0:
		return []Manifest{contentSourcePolicy(config.ImageContentSources)}
	default:
		return nil
	}
}

func digestMirrorSet(sources []installconfig.Mirror) Manifest {
	set := &configv1.ImageDigestMirrorSet{TypeMeta: configType("ImageDigestMirrorSet"), ObjectMeta: named("", "image-digest-mirror")}
	for _, source := range sources {
		entry := configv1.ImageDigestMirrors{
			Source:             source.Source,
			Mirrors:            convert[configv1.ImageMirror](source.Mirrors),
			MirrorSourcePolicy: configv1.MirrorSourcePolicy(source.SourcePolicy),
		}
		set.Spec.ImageDigestMirrors = append(set.Spec.ImageDigestMirrors, entry)
	}
	return Manifest{Path: "manifests/image-digest-mirror-set.yaml", Object: set}
}

func contentSourcePolicy(sources []installconfig.Mirror) Manifest {
	policy := &operatorv1alpha1.ImageContentSourcePolicy{
		TypeMeta: typeMeta(operatorv1alpha1.GroupVersion, "ImageContentSourcePolicy"), ObjectMeta: named("", "image-policy"),
	}
	for _, source := range sources {
		entry := operatorv1alpha1.RepositoryDigestMirrors{Source: source.Source, Mirrors: source.Mirrors}
		policy.Spec.RepositoryDigestMirrors = append(policy.Spec.RepositoryDigestMirrors, entry)
	}
	return Manifest{Path: "manifests/image-content-source-policy.yaml", Object: policy}
}

// EffectiveMirrors reads the mirrors for digests from every manifest of either kind.
func EffectiveMirrors(documents document.Set) ([]configv1.ImageDigestMirrors, error) {
	var all []configv1.ImageDigestMirrors
	for _, object := range documents {
		if object.Kind != "ImageDigestMirrorSet" && object.Kind != "ImageContentSourcePolicy" {
			continue
		}
		// The older kind's entries have a subset of the newer one's fields.
		var either struct {
			Spec struct {
				Newer []configv1.ImageDigestMirrors `json:"imageDigestMirrors"`
				Older []configv1.ImageDigestMirrors `json:"repositoryDigestMirrors"`
			} `json:"spec"`
		}
		if err := decode(object, &either); err != nil {
			return nil, err
		}
		all = append(append(all, either.Spec.Newer...), either.Spec.Older...)
	}
	return all, nil
}
