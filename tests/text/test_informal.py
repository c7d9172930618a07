import pytest

from sartor.text.address.informal import informal_variants
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language

GERMAN = """
Sie können Ihr Passwort ändern. | Du kannst dein Passwort ändern.
Klicken Sie hier, um Ihre Daten zu sichern. | Klicke hier, um deine Daten zu sichern.
Sind Sie sicher, dass Sie das löschen möchten? | Bist du sicher, dass du das löschen möchtest?
Bitte geben Sie Ihren Namen ein. | Bitte gib deinen Namen ein.
Wir haben Ihnen geschrieben und rufen Sie an. | Wir haben dir geschrieben und rufen dich an.
Wenn Sie es vergessen, wenden Sie sich an uns. | Wenn du es vergisst, wende dich an uns.
Öffnen Sie das Ventil und warten Sie. | Öffne das Ventil und warte.
Hier finden Sie die Zellen, die Sie ändern. | Hier findest du die Zellen, die du änderst.
Sie erhalten eine Nachricht für Sie. | Du erhältst eine Nachricht für dich.
Das ist für Sie. | Das ist für dich.
Sie kann von Ihnen geöffnet werden. | Sie kann von dir geöffnet werden.
Sie warten kurz und können sich anmelden. | Du wartest kurz und kannst dich anmelden.
"""
FRENCH = """
Vous pouvez changer votre mot de passe. | Tu peux changer ton mot de passe.
Cliquez ici pour garder vos changements. | Clique ici pour garder tes changements.
Êtes-vous sûr que vous le voulez ? | Es-tu sûr que tu le veux ?
Veuillez entrer votre adresse. | Merci d'entrer ton adresse.
Nous vous avons envoyé un mot pour vous. | Nous t'avons envoyé un mot pour toi.
Si vous oubliez la clé, choisissez-en une. | Si tu oublies la clé, choisis-en une.
Vous n'avez rien, mais vous recevrez tout. | Tu n'as rien, mais tu recevras tout.
Assurez-vous que vous vous connectez. | Assure-toi que tu te connectes.
Insérez la carte, appuyez et attendez. | Insère la carte, appuie et attends.
Notez le rendez-vous chez nous. | Note le rendez-vous chez nous.
Ouvrez le menu, puis entrez le nom. | Ouvre le menu, puis entre le nom.
"""


@pytest.mark.parametrize(
    ("language", "line"),
    [
        (code, line)
        for code, text in (("de", GERMAN), ("fr", FRENCH))
        for line in text.strip().split("\n")
    ],
)
def test_a_formal_text_becomes_informal(language, line):
    formal, informal = line.split(" | ")
    languages = Language.parse("en"), Language.parse(language)
    source = "It is for you." if formal.startswith("Sie kann") else "You"
    assert informal_variants(Pair(source, formal), languages)[0] == informal
