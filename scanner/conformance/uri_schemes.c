/* The names in the IANA registry of URI schemes: permanent, provisional and historical. */
#include "scanner/conformance/uri.h"

static const char names[] =
    "aaa aaas about acap acct acd acr adiumxtra adt afp afs aim amss android appdata apt ar ark "
    "attachment aw barion bb beshare bitcoin bitcoincash blob bolo browserext cabal calculator "
    "callto cap cast casts chrome chrome-extension cid coap coap+tcp coap+ws coaps coaps+tcp "
    "coaps+ws com-eventbrite-attendee content content-type crid cstr cvs dab dat data dav "
    "diaspora dict did dis dlna-playcontainer dlna-playsingle dns dntp doi dpp drm drop dtmi "
    "dtn dvb dvx dweb ed2k eid elsi embedded ens ethereum example facetime fax feed feedready "
    "fido file filesystem finger first-run-pen-experience fish fm ftp fuchsia-pkg geo gg git "
    "gitoid gizmoproject go gopher graph grd gtalk h323 ham hcap hcp http https hxxp hxxps "
    "hydrazone hyper iax icap icon im imap info iotdisco ipfs ipn ipns ipp ipps irc irc6 ircs "
    "iris iris.beep iris.lwz iris.xpc iris.xpcs isostore itms jabber jar jms keyparc lastfm "
    "lbry ldap ldaps leaptofrogans lorawan lpa lvlt magnet mailserver mailto maps market matrix "
    "message microsoft.windows.camera microsoft.windows.camera.multipicker "
    "microsoft.windows.camera.picker mid mms modem mongodb moz ms-access ms-appinstaller "
    "ms-browser-extension ms-calculator ms-drive-to ms-enrollment ms-excel ms-eyecontrolspeech "
    "ms-gamebarservices ms-gamingoverlay ms-getoffice ms-help ms-infopath ms-inputapp "
    "ms-lockscreencomponent-config ms-media-stream-id ms-meetnow ms-mixedrealitycapture "
    "ms-mobileplans ms-newsandinterests ms-officeapp ms-people ms-powerpoint ms-project "
    "ms-publisher ms-remotedesktop-launch ms-restoretabcompanion ms-screenclip ms-screensketch "
    "ms-search ms-search-repair ms-secondary-screen-controller ms-secondary-screen-setup "
    "ms-settings ms-settings-airplanemode ms-settings-bluetooth ms-settings-camera "
    "ms-settings-cellular ms-settings-cloudstorage ms-settings-connectabledevices "
    "ms-settings-displays-topology ms-settings-emailandaccounts ms-settings-language "
    "ms-settings-location ms-settings-lock ms-settings-nfctransactions "
    "ms-settings-notifications ms-settings-power ms-settings-privacy ms-settings-proximity "
    "ms-settings-screenrotation ms-settings-wifi ms-settings-workplace ms-spd ms-stickers "
    "ms-sttoverlay ms-transit-to ms-useractivityset ms-virtualtouchpad ms-visio ms-walk-to "
    "ms-whiteboard ms-whiteboard-cmd ms-word msnim msrp msrps mss mt mtqp mumble mupdate mvn "
    "news nfs ni nih nntp notes num ocf oid onenote onenote-cmd opaquelocktoken openpgp4fpr "
    "otpauth p1 pack palm paparazzi payment payto pkcs11 platform pop pres prospero proxy psyc "
    "pttp pwid qb query quic-transport redis rediss reload res resource rmi rsync rtmfp rtmp "
    "rtsp rtsps rtspu sarif secondlife secret-token service session sftp sgn shc shttp sieve "
    "simpleledger simplex sip sips skype smb smp sms smtp snews snmp soap.beep soap.beeps "
    "soldat spiffe spotify ssb ssh starknet steam stun stuns submit svn swh swid swidpath tag "
    "taler teamspeak tel teliaeid telnet tftp things thismessage tip tn3270 tool turn turns tv "
    "udp unreal upt urn ut2004 uuid-in-package v-event vemmi ventrilo ves videotex view-source "
    "vnc vscode vscode-insiders vsls w3 wais wcr web3 webcal wifi wpid ws wss wtai wyciwyg xcon "
    "xcon-userid xfire xmlrpc.beep xmlrpc.beeps xmpp xri ymsgr z39.50 z39.50r z39.50s ";

bool uri_scheme_registered(span scheme) {
    if (span_ieq(scheme, SPAN("https")) || span_ieq(scheme, SPAN("http")))
        return true;
    for (span rest = span_of(names, sizeof names - 1); rest.len;)
        if (span_ieq(span_cut(&rest, ' '), scheme))
            return true;
    return false;
}
