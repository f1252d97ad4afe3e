"""The words for actions in the web's main languages other than English.

Each is written as people write it. Words are compared without their accents, which URLs leave out.
A word that is also a usual noun in a URL, in any of these languages, has no place here.
"""

from typing import NamedTuple


class Language(NamedTuple):
    """One language's words, parted by spaces, or by commas where some are phrases."""

    destroying: str
    cancelling: str
    changing: str
    reading: str
    signing_out: str
    action_parameters: str = ""
    ends_with_verb: bool = False  # as in "Eintrag löschen"


LANGUAGES = {
    "German": Language(
        "löschen loeschen lösche loesche entfernen leeren deaktivieren",
        "widerrufen stornieren kündigen kuendigen",
        "aktivieren freigeben freischalten veröffentlichen veroeffentlichen genehmigen ablehnen"
        " bestätigen bestaetigen sperren entsperren verschieben markieren zurücksetzen"
        " zuruecksetzen abbestellen archivieren wiederherstellen festlegen duplizieren abstimmen",
        "anzeigen anzeige zeigen zeige ansehen ansicht lesen liste suche suchen drucken bearbeiten"
        " herunterladen artikel seite übersicht uebersicht",
        "abmelden, ausloggen",
        "aktion befehl",
        ends_with_verb=True,
    ),
    "Dutch": Language(
        "verwijderen verwijder deactiveren",
        "annuleren annuleer opzeggen",
        "activeren goedkeuren afwijzen bevestigen blokkeren verplaatsen markeren publiceren",
        "tonen toon bekijken bekijk lezen lijst zoeken bewerken overzicht",
        "uitloggen, afmelden",
        "actie",
        ends_with_verb=True,
    ),
    "French": Language(
        "supprimer suppr effacer retirer vider désactiver",
        "annuler résilier",
        "activer valider approuver refuser rejeter publier dépublier bloquer débloquer déplacer"
        " marquer définir archiver restaurer réinitialiser confirmer désabonner dupliquer",
        "voir afficher lire liste lister consulter rechercher recherche imprimer télécharger fiche"
        " modifier",
        "déconnexion, déconnecter, se déconnecter, me déconnecter",
    ),
    "Spanish": Language(
        "eliminar borrar quitar suprimir vaciar desactivar",
        "cancelar anular",
        "activar aprobar rechazar publicar bloquear desbloquear mover marcar establecer archivar"
        " restaurar restablecer confirmar duplicar votar",
        "ver mostrar leer listar lista listado buscar consultar imprimir descargar detalle editar",
        "cerrar sesión, desconectar, desconectarse, salir",
        "acción",
    ),
    "Portuguese": Language(
        "apagar excluir remover deletar esvaziar desativar",
        "cancelar",
        "ativar aprovar rejeitar recusar definir arquivar redefinir",
        "exibir visualizar ler pesquisar baixar detalhe detalhes",
        "sair, terminar sessão, encerrar sessão",
        "ação acção",
    ),
    "Italian": Language(
        "elimina eliminare cancella cancellare rimuovi svuota disattiva",
        "annulla annullare",
        "attiva approva rifiuta blocca sblocca sposta segna ripristina conferma",
        "vedi mostra visualizza leggi elenco cerca stampa scarica dettaglio scheda modifica",
        "esci, disconnetti",
        "azione",
    ),
    "Polish": Language(
        "usuń skasuj kasuj wyczyść dezaktywuj wyłącz",
        "anuluj",
        "aktywuj zatwierdź odrzuć opublikuj zablokuj odblokuj przenieś oznacz ustaw przywróć",
        "pokaż zobacz wyświetl czytaj szukaj drukuj pobierz edytuj szczegóły",
        "wyloguj, wyloguj się",
        "akcja",
    ),
    "Czech": Language(
        "smazat smaž odstranit vymazat odebrat",
        "zrušit",
        "aktivovat schválit zamítnout přesunout označit potvrdit",
        "zobrazit zobraz seznam hledat tisk stáhnout upravit",
        "odhlásit, odhlásit se",
        "akce",
    ),
    "Nordic": Language(
        "radera tabort slet slett fjern poista",
        "avboka annuller peruuta",
        "aktivera aktiver godkänn godkend godkjenn flytta markera hyväksy",
        "visa vis näytä sök søg søk redigera rediger",
        "logga ut, log ud, logg ut, kirjaudu ulos",
    ),
    "Russian and Ukrainian": Language(
        "удалить udalit стереть очистить убрать отключить видалити вилучити",
        "отменить otmenit скасувати",
        "включить активировать одобрить отклонить опубликовать заблокировать разблокировать"
        " переместить отметить сделать восстановить сбросить подтвердить отписаться",
        "показать просмотр список поиск печать скачать",
        "выйти, выход, вийти, вихід",
    ),
    "Turkish": Language(
        "sil kaldır temizle",
        "iptal",
        "onayla reddet yayınla engelle taşı işaretle etkinleştir sıfırla",
        "göster gör oku listele ara detay yazdır indir düzenle",
        "çıkış, çıkış yap, oturumu kapat",
        "işlem",
        ends_with_verb=True,
    ),
    "Indonesian": Language(
        "hapus nonaktifkan",
        "batalkan",
        "aktifkan setujui tolak terbitkan blokir pindahkan tandai jadikan",
        "lihat tampil baca cari cetak unduh",
        "keluar",
        "aksi",
    ),
    "Vietnamese": Language("xóa", "hủy", "", "xem", "đăng xuất"),
    "Arabic and Persian": Language(
        "حذف احذف إزالة", "إلغاء لغو", "تفعيل تأكيد", "عرض", "تسجيل الخروج, خروج"
    ),
    "Chinese": Language(
        "删除 刪除 移除 清空 清除 禁用 shanchu",
        "取消 撤销",
        "启用 啟用 置顶 设为 設為 标记为 標記為 重置 恢复 屏蔽",
        "查看",
        "退出, 退出登录, 注销, 登出",
    ),
    "Japanese": Language(
        "削除 消去 無効化 sakujo",
        "キャンセル 取り消す 解除",
        "承認 却下 有効化 既読にする に設定 復元 リセット",
        "表示",
        "ログアウト, サインアウト",
        ends_with_verb=True,
    ),
    "Korean": Language(
        "삭제 제거 비우기", "취소 해제", "승인 거절 차단 복원 초기화", "보기", "로그아웃",
        ends_with_verb=True,
    ),
}  # fmt: skip
