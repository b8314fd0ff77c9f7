"""What each role may do. Anything that changes data needs an engineer unless it says otherwise."""

from collections.abc import Callable
from enum import Enum, auto
from functools import wraps
from typing import TYPE_CHECKING, Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from slassy.accounts import rates
from slassy.accounts.models import Token, User

if TYPE_CHECKING:
    from rest_framework.views import APIView

ENGINEERS_ONLY = "Only manufacturing engineers can do this."

Page = Callable[..., HttpResponseBase]


class Effect(Enum):
    """What an endpoint's POST, PATCH or DELETE does; a view declares it as `effect`."""

    COMPUTES = auto()
    SAVES_OWN_WORK = auto()
    CHANGES_KNOWLEDGE = auto()
    MANAGES_USERS = auto()  # even reading needs an admin


def user_of(request: HttpRequest | Request) -> User:
    """The signed-in user; strangers never reach a view."""
    return cast(User, request.user)


def effect_of(view: APIView) -> Effect:
    return getattr(view, "effect", Effect.CHANGES_KNOWLEDGE)


class RolePermission(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        if not request.user.is_authenticated:
            return False
        effect = effect_of(view)
        if effect is Effect.MANAGES_USERS:
            require_admin(request)
        if request.method in SAFE_METHODS or effect is Effect.COMPUTES:
            return True
        if isinstance(request.auth, Token) and request.auth.read_only:
            raise PermissionDenied("This token is read-only.")
        if effect is Effect.CHANGES_KNOWLEDGE:
            require_engineer(request)
        return True


class ChangeThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: APIView) -> bool:
        if effect_of(view) is Effect.CHANGES_KNOWLEDGE:
            rates.count_change(request)
        return True


def require_engineer(request: HttpRequest | Request) -> None:
    if not user_of(request).is_engineer:
        raise PermissionDenied(ENGINEERS_ONLY)


def require_admin(request: HttpRequest | Request) -> None:
    if not user_of(request).is_admin:
        raise PermissionDenied("Only admins can manage users.")


def engineers_only(page: Page) -> Page:
    @wraps(page)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        require_engineer(request)
        rates.count_change(request)
        return page(request, **arguments)

    return guarded


def admins_only(page: Page) -> Page:
    @wraps(page)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        require_admin(request)
        return page(request, **arguments)

    return guarded
