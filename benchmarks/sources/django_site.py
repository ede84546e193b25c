"""Django's admin, from the templates beside this file, with everyone signed in."""

import sys

import django
from django.conf import settings
from django.core.management import call_command

PARTS = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
CONTEXT = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]


def signed_in(respond):
    def middleware(request):
        request.user = owner
        return respond(request)

    return middleware


settings.configure(
    DEBUG=True,
    SECRET_KEY="benchmark",
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    INSTALLED_APPS=[f"django.contrib.{part}" for part in PARTS],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.sqlite3"}},
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        f"{__name__}.signed_in",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": ["templates"],
            "OPTIONS": {
                "context_processors": CONTEXT,
                # Named, so that templates are not cached.
                "loaders": [
                    f"django.template.loaders.{way}.Loader" for way in ("filesystem", "app_directories")
                ],
            },
        }
    ],
)
django.setup()
urlpatterns = [django.urls.path("admin/", django.contrib.admin.site.urls)]
call_command("migrate")
users = django.contrib.auth.get_user_model().objects
owner, _ = users.get_or_create(username="owner", is_staff=True, is_superuser=True)
call_command("runserver", sys.argv[1], "--noreload")
