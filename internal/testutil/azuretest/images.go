package azuretest

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// The boot image, as the CoreOS stream has it.
const (
	imageRelease = "9.6.20251015-1"
	imageVersion = "9.6.20251015"
	imageGB      = 16
)

// Offer is an image in the marketplace.
type Offer struct {
	Publisher, Offer, SKU, Version string
	generation                     string
	arm                            bool
	// plan says that it must be bought: its terms accepted, and its plan named by each machine.
	plan bool
}

// The images in the marketplace.
var (
	FreeImage      = Offer{Publisher: "azureopenshift", Offer: "aro4", SKU: "420-v2", Version: imageVersion, generation: "V2"}
	PaidImage      = Offer{Publisher: "redhat", Offer: "rh-ocp-worker", SKU: "rh-ocp-worker", Version: "4.18.2025031114", generation: "V2", plan: true}
	freeFirstImage = Offer{Publisher: "azureopenshift", Offer: "aro4", SKU: "aro_420", Version: imageVersion, generation: "V1"}
	freeARMImage   = Offer{Publisher: "azureopenshift", Offer: "aro4", SKU: "420-arm", Version: imageVersion, generation: "V2", arm: true}
	offers         = []Offer{FreeImage, PaidImage, freeFirstImage, freeARMImage}
)

func (o Offer) reference() Object {
	return Object{"publisher": o.Publisher, "offer": o.Offer, "sku": o.SKU, "version": o.Version}
}

func (o Offer) purchase() Object {
	return Object{"publisher": o.Publisher, "product": o.Offer, "name": o.SKU}
}

func findOffer(publisher, offer, sku, version string) (Offer, error) {
	for _, o := range offers {
		if slices.EqualFunc([]string{o.Publisher, o.Offer, o.SKU}, []string{publisher, offer, sku}, strings.EqualFold) && (version == o.Version || version == "latest") {
			return o, nil
		}
	}
	return Offer{}, refuse(http.StatusNotFound, "PlatformImageNotFound", "The marketplace has no image %s:%s:%s:%s.", publisher, offer, sku, version)
}

// BootImages returns CoreOS stream metadata.
func (s *Server) BootImages() []byte {
	architectures := Object{}
	for name, images := range map[string]Object{
		"x86_64":  {"hyperVGen1": freeFirstImage.reference(), "hyperVGen2": FreeImage.reference()},
		"aarch64": {"hyperVGen2": freeARMImage.reference()},
	} {
		architectures.set(name+".rhel-coreos-extensions.azure-disk", Object{"release": imageRelease, "url": DiskURL})
		if s.Marketplace {
			architectures.set(name+".rhel-coreos-extensions.marketplace.azure.no-purchase-plan", images)
		}
	}
	return []byte(Object{"stream": "rhcos-4.20", "architectures": architectures}.String())
}

// getOffer answers with a version of a marketplace image, or with a bare list of its versions.
func (s *Server) getOffer(r *request) (reply, error) {
	version := r.matched[4]
	offer, err := findOffer(r.matched[1], r.matched[2], r.matched[3], cmp.Or(version, "latest"))
	if err != nil {
		return reply{}, refuse(http.StatusNotFound, "NotFound", "Artifact: VMImage was not found.")
	}
	image := Object{"id": r.path, "name": offer.Version, "location": r.matched[0]}
	switch version {
	case "":
		return ok([]Object{image})
	case "latest":
		return reply{}, invalid("InvalidParameter", "Only a machine may ask for the latest version.")
	}
	image["properties"] = Object{"hyperVGeneration": offer.generation, "architecture": architecture(offer.arm), "osDiskImage": Object{"operatingSystem": "Linux"}}
	if offer.plan {
		image.set("properties.plan", offer.purchase())
	}
	return ok(image)
}

// AcceptTerms accepts those of a marketplace image for the subscription.
func (s *Server) AcceptTerms(offer Offer) {
	defer s.lock()()
	s.agreed[offer.SKU] = true
}

func (s *Server) agreement(r *request) (reply, error) {
	offer, err := findOffer(r.matched[0], r.matched[1], r.matched[2], "latest")
	if err != nil || !offer.plan {
		return reply{}, invalid("BadRequest", "There are no terms for that plan.")
	}
	return ok(Object{"id": r.path, "name": offer.SKU, "type": "Microsoft.MarketplaceOrdering/offertypes", "properties": Object{
		"publisher": offer.Publisher, "product": offer.Offer, "plan": offer.SKU, "accepted": s.agreed[offer.SKU],
	}})
}

// checkImage checks that a new machine can boot its image.
func (s *Server) checkImage(machine *resource, z size) error {
	image, err := s.imageOf(machine)
	security := machine.doc.Text("properties.securityProfile.securityType")
	switch gb := machine.doc.number(osDisk + ".diskSizeGB"); {
	case err != nil:
		return err
	case !strings.Contains(z.generations, image.generation) || z.arm != image.arm:
		return invalid("BadRequest", "The size %s cannot boot a %s image for %s.", z.name, image.generation, architecture(image.arm))
	case security != "" && image.generation != "V2", security == "TrustedLaunch" && z.can(untrusted):
		return invalid("BadRequest", "That size and image do not support %s.", security)
	case gb != 0 && gb < imageGB || gb > 4095:
		return invalid("InvalidParameter", "The system disk must have from %d to 4095 GB.", imageGB)
	case image.plan && machine.doc.Object("plan").String() != image.purchase().String():
		return invalid("VMMarketplaceInvalidInput", "The machine must name its image's plan.")
	case !image.plan && machine.doc.has("plan"):
		return invalid("ResourcePurchaseValidationFailed", "The image has no plan.")
	case image.plan && !s.agreed[image.SKU]:
		return invalid("MarketplacePurchaseEligibilityFailed", "The terms of the image have not been accepted.")
	}
	return nil
}

// imageOf describes any machine's image as though it were in the marketplace.
func (s *Server) imageOf(machine *resource) (Offer, error) {
	reference := machine.doc.Object("properties.storageProfile.imageReference")
	if !reference.has("id") {
		return findOffer(reference.Text("publisher"), reference.Text("offer"), reference.Text("sku"), reference.Text("version"))
	}
	wanted := id(strings.TrimSuffix(reference.Text("id"), "/versions/latest"))
	for _, image := range s.below(wanted) {
		if image.kind.name != managedImages && image.kind.name != imageVersions || image.state != succeeded || image.location() != machine.location() {
			continue
		}
		if image.kind.name == imageVersions {
			image = s.lookup(image.id.parent())
		}
		if security := machine.doc.Text("properties.securityProfile.securityType"); !supportsSecurity(image, security) {
			return Offer{}, invalid("BadRequest", "The image %s does not go with the security type %q.", image.id.name(), security)
		}
		return Offer{generation: cmp.Or(image.doc.Text("properties.hyperVGeneration"), "V1"), arm: image.doc.is("properties.architecture", "Arm64")}, nil
	}
	return Offer{}, refuse(http.StatusNotFound, "GalleryImageNotFound", "The image %s is not available in %s.", wanted, machine.location())
}

// supportsSecurity reads an image's feature, which either demands a security type or says which are supported.
func supportsSecurity(image *resource, security string) bool {
	feature := ""
	for _, each := range image.doc.Objects("properties.features") {
		if each.is("name", "SecurityType") {
			feature = strings.ToLower(each.Text("value"))
		}
	}
	if security == "" {
		return feature == "" || strings.HasSuffix(feature, "supported")
	}
	return strings.Contains(feature, strings.ToLower(security))
}

func (s *Server) admitGalleryImage(r, old *resource) error {
	const identifier = "properties.identifier"
	for _, other := range s.all(galleryImages, r.id.parent()) {
		if other.id != r.id && other.doc.Object(identifier).String() == r.doc.Object(identifier).String() {
			return conflict("Conflict", "%s has the same publisher, offer and SKU.", other.id.name())
		}
	}
	if r.doc.setDefault("properties.hyperVGeneration", "V1"); r.doc.is("properties.architecture", "Arm64") && r.doc.is("properties.hyperVGeneration", "V1") {
		return invalid("InvalidParameter", "An Arm64 image must be of the second generation.")
	}
	return unchanged(r, old, identifier, "properties.hyperVGeneration")
}

// admitImageVersion is stricter than Azure, which would publish a disk with pages missing and leave it to fail at boot.
func (s *Server) admitImageVersion(r, _ *resource) error {
	for number := range strings.SplitSeq(r.id.name(), ".") {
		if n, _ := strconv.Atoi(number); n > math.MaxInt32 {
			return invalid("InvalidParameter", "Each part of the version %s must fit in 32 bits.", r.id.name())
		}
	}
	source := r.doc.Object("properties.storageProfile.osDiskImage.source")
	account, err := s.find(id(cmp.Or(source.Text("storageAccountId"), source.Text("id"), r.doc.Text("properties.storageProfile.source.id"))))
	if err != nil {
		return invalid("InvalidParameter", "The source of the image was not found.")
	}
	if !source.has("uri") {
		return nil
	}
	return s.checkDisk(account, source.Text("uri"))
}
