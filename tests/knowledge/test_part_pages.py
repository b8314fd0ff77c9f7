"""The way through a part: its card, its tabs, and the next step that each page offers."""

import re

from django.urls import reverse

from knowledge.demos import toothed_cup
from knowledge.models.limits import Limit
from products.models.parts import Part


def tabs_and_menu(client, part):
    navigation = client.get(part.get_absolute_url()).text.split('aria-label="Part"')[1].split("</nav>")[0]
    shown, menu = navigation.split("only-current")[0], navigation.split("<summary>")[1]
    return [re.findall(r">([^<]+)</a>", each) for each in (shown, menu)]


def test_the_tabs_follow_the_role_and_no_page_is_lost(cup, pages, engineer, designer):
    shown, menu = tabs_and_menu(pages(designer), cup)
    assert shown == ["Overview", "Workbench", "Limits and rules", "Runs"]
    of_engineer, rest = tabs_and_menu(pages(engineer), cup)
    assert of_engineer == [*shown, "Metamodels", "Planning"]
    assert sorted(of_engineer + rest) == sorted([*shown, *menu, "Columns", "Settings"])
    assert tabs_and_menu(pages(engineer), Part.objects.create(name="Empty"))[0] == ["Overview", "Planning"]


def test_a_learnt_part_without_limits_leads_an_engineer_to_them(cup, pages, engineer, designer):
    addresses = [cup.get_absolute_url(), reverse("workbench", args=[cup.pk])]
    client = pages(engineer)
    assert not any("Set limits" in client.get(address).text for address in addresses)
    for limit in Limit.objects.all():
        client.post(reverse("limits", args=[cup.pk]), {"row": "limits", f"limit{limit.target_id}-drop": "on"})
    assert all("Set limits" in client.get(address).text for address in addresses)
    assert "No limits yet" in client.get(reverse("parts")).text
    assert not any("Set limits" in pages(designer).get(address).text for address in addresses)


def test_sending_the_form_again_makes_no_second_part_of_that_name(pages, engineer):
    client = pages(engineer)
    client.post(reverse("new-part"), {"name": "Crash box"})
    assert "already a part named" in client.post(reverse("new-part"), {"name": "crash box"}).text
    client.post(reverse("part-settings", args=[Part.objects.get().pk]), {"name": "Crash Box"})
    assert Part.objects.get().name == "Crash Box"


def test_a_part_that_is_being_learnt_opens_on_its_progress(pages, designer):
    part = Part.objects.create(name="Cup")
    toothed_cup.add(part)
    client, workbench = pages(designer), reverse("workbench", args=[part.pk])
    assert f'href="{workbench}"' in client.get(reverse("parts")).text
    shown = client.get(workbench).text
    assert "still learning" in shown
    assert "No metamodel is released" not in shown
