package installconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
)

const azurePath = "platform.azure"

// azureName is Azure's rule for the names of one kind of resource.
type azureName struct{ pattern, rule string }

var (
	azureGroupName    = azureName{`^[-\pL\pN_().]{0,89}[-\pL\pN_()]$`, "up to 90 letters, digits and _().- with no dot at the end"}
	azureResourceName = azureName{`^[[:alnum:]][\w.-]{0,127}$`, "letters, digits and _.- alone, not its whole ID"}
	azureAccountName  = azureName{`^[a-z0-9]{3,24}$`, "3 to 24 lower-case letters and digits"}
	azureSubscription = azureName{`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`, `the ID that "az account show" prints`}
)

// checkAzure completes and checks all that depends on the platform, once the common defaults are set.
func (l *loader) checkAzure() {
	if l.refuseValue(azurePath+".cloudName", "AzureStackCloud") {
		l.refuseStackHub()
		return
	}
	azure := l.Platform.Azure
	// The portal shows a region as "Central US".
	azure.Region = strings.ToLower(strings.Join(strings.Fields(azure.Region), ""))
	home := AzurePublicCloud
	if matches(`^us(gov|dod)`, azure.Region) {
		home = AzureGovernmentCloud
	}
	azure.CloudName = cmp.Or(azure.CloudName, home)
	azure.OutboundType = cmp.Or(azure.OutboundType, AzureLoadBalancer)

	l.refuseAzureExtras()
	l.checkAzureClusterName()
	l.checkAzureName(azurePath+".region", azure.Region, azureName{`^[a-z][a-z0-9]*$`, "a region's name, such as centralus"})
	if home == AzureGovernmentCloud && azure.CloudName == AzurePublicCloud {
		l.fail(azurePath+".cloudName", "is AzurePublicCloud, but "+azure.Region+" is in "+string(AzureGovernmentCloud), "set it to that")
	}
	l.checkOptionalAzureName(azurePath+".resourceGroupName", azure.ResourceGroupName, azureGroupName)
	if l.CredentialsMode == CredentialsMint {
		l.fail("credentialsMode", "cannot be Mint on Azure", "use Passthrough or Manual")
	}
	l.checkAzurePublishing()
	l.checkAzureNetwork()
	l.checkAzureTags()
	l.checkAzureKey()
	l.checkAzurePools()
}

// refuseStackHub drops the other findings about the platform, which would be noise.
func (l *loader) refuseStackHub() {
	const field = azurePath + ".cloudName"
	l.findings = slices.DeleteFunc(l.findings, func(f diag.Finding) bool { return strings.HasPrefix(f.Field, azurePath+".") && f.Field != field })
	l.reword(field, "Azure Stack Hub "+notYet, "use openshift-install")
}

func (l *loader) refuseAzureExtras() {
	l.refuseCloudExtras(azurePath, &l.Platform.Azure.onlyDefaults)
	l.refuseValue(azurePath+".cloudName", "AzureChinaCloud", "AzureGermanCloud")
	l.refuseValue(azurePath+".outboundType", "NATGatewayMultiZone")
	l.refuseUnknown(azurePath, "armEndpoint", "clusterOSImage", "allowSharedKeyAccess")
	for _, pool := range l.poolSettings(PlatformAzure) {
		l.refuseUnknown(pool, "dataDisks")
		l.refuseValue(pool+".identity.type", "SystemAssigned")
	}
}

func (l *loader) checkAzureName(field, value string, name azureName) {
	if value == "" {
		l.fail(field, "is missing", "add it")
	}
	l.checkOptionalAzureName(field, value, name)
}

func (l *loader) checkOptionalAzureName(field, value string, name azureName) {
	if value != "" && !matches(name.pattern, value) {
		l.fail(field, "is not in a form that Azure takes", "write "+name.rule)
	}
}

// checkAzureClusterName applies the rules for a public address's DNS label and a storage account, which are named after the cluster.
func (l *loader) checkAzureClusterName() {
	joined := strings.NewReplacer("-", "", ".", "").Replace(l.Metadata.Name)
	switch {
	case matches(`^\d`, joined):
		l.fail("metadata.name", "starts with a digit, which Azure does not allow in a DNS label", "start it with a letter")
	case matches(`microsoft|windows|^login`, joined):
		l.fail("metadata.name", "has a word that Azure reserves", "leave out microsoft and windows, and do not start with login")
	}
}

func (l *loader) checkAzurePublishing() {
	const field = azurePath + ".baseDomainResourceGroupName"
	group := l.Platform.Azure.BaseDomainResourceGroupName
	l.checkOptionalAzureName(field, group, azureGroupName)
	if group == "" && l.Publish != PublishInternal {
		l.fail(field, "is missing", "name the resource group that holds the public DNS zone of baseDomain")
	}
	switch {
	case l.Publish != PublishMixed:
	case !l.isSet("operatorPublishingStrategy"):
		l.fail("operatorPublishingStrategy", "is missing, and publish Mixed needs it", "set apiserver or ingress under it to Internal")
	case !l.PublicAPI() && !l.PublicIngress():
		l.fail("operatorPublishingStrategy", "leaves nothing External", "remove it, and set publish to Internal")
	}
}

func (l *loader) checkAzureKey() {
	const path = azurePath + ".customerManagedKey"
	key := l.Platform.Azure.CustomerManagedKey
	if key == nil {
		return
	}
	l.checkAzureName(path+".keyVault.resourceGroup", key.KeyVault.ResourceGroup, azureGroupName)
	l.checkAzureName(path+".keyVault.name", key.KeyVault.Name, azureName{`^[[:alpha:]][[:alnum:]-]{1,22}[[:alnum:]]$`, "3 to 24 letters, digits and dashes, not the vault's address"})
	l.checkAzureName(path+".keyVault.keyName", key.KeyVault.KeyName, azureName{`^[[:alnum:]-]{1,127}$`, "letters, digits and dashes alone, not the key's address"})
	l.checkAzureName(path+".userAssignedIdentityKey", key.UserAssignedIdentityKey, azureResourceName)
}

// checkAzureTags applies the rules of the cluster's Infrastructure object, which are narrower than Azure's.
func (l *loader) checkAzureTags() {
	const path, limit = azurePath + ".userTags", 10
	tags := l.Platform.Azure.UserTags
	switch {
	case len(tags) > limit:
		l.fail(path, fmt.Sprintf("has %d tags", len(tags)), fmt.Sprintf("keep at most %d", limit))
		return
	case len(tags) > 0 && l.Platform.Azure.CloudName != AzurePublicCloud:
		l.fail(path, "works in the public cloud only", "remove it")
	}
	seen := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		field, folded := document.Child(path, document.Printable(key)), strings.ToLower(key)
		switch {
		case !matches(`^[a-z]([\w.-]{0,126}\w)?$`, folded):
			l.fail(field, "is not a key that OpenShift allows", "use up to 128 letters, digits and _.- that start with a letter and do not end in . or -")
		case matches(`^(name$|kubernetes\.io|openshift\.io|openshift_(region|basedomainrg|networkrg)$|sigs\.k8s\.io|slipway-|microsoft|azure|windows)`, folded):
			l.fail(field, "is a key that Azure or the cluster reserves", "choose another")
		case seen[folded] != "":
			l.fail(field, "is the same key to Azure as "+seen[folded], "keep one of the two")
		case !matches(`^[\w+,./:;<=>?@-]{1,256}$`, tags[key]):
			l.fail(field, "has a value that OpenShift does not allow", "use 1 to 256 letters, digits and _+,-./:;<=>?@ without spaces")
		}
		seen[folded] = key
	}
}
