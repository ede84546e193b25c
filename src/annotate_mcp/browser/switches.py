"""What browsers are started with, besides Playwright's own switches."""

# A browser heeds only the last such list, so ours has to repeat Playwright's. A test holds the two together
# for the pinned version; what a later one adds stays on until it is added here.
_OFF_FOR_PLAYWRIGHT = [
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
    "msEdgeUpdateLaunchServicesPreferredVersion",
    "msForceBrowserSignIn",
]
# Each window would load its address bar's suggestions as two web pages, which is a third of a launch.
# Without these it draws them itself.
_OFF_FOR_SPEED = ["WebUIOmniboxAimPopup", "WebUIOmniboxPopup"]

ALWAYS = [
    # Sign-in pages turn away a browser that says it is automated.
    "--disable-blink-features=AutomationControlled",
    f"--disable-features={','.join([*_OFF_FOR_PLAYWRIGHT, *_OFF_FOR_SPEED])}",
]

ON_PROFILE = [
    *ALWAYS,
    # Hides the bar that warns of the AutomationControlled switch.
    "--test-type",
    # Keeps session cookies even where the preference for that is guarded against outside change.
    "--restore-last-session",
    "--hide-crash-restore-bubble",
]
ON_PROFILE_HEADLESS = [*ON_PROFILE, "--window-size=1280,900"]
UNWANTED_ON_PROFILE = ["--disable-extensions", "--disable-prompt-on-repost", "--enable-automation"]
"""Those of Playwright's that a person would miss or notice."""

# Where there is no graphics card, imitating one is slower than drawing without. WebGL still works.
UNSEEN = [*ALWAYS, "--disable-gpu"]
