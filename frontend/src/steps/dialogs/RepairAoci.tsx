import { shared } from '../../i18n/backend'
import { Installer } from '../../install/Installer'
import { Modal } from '../../ui/Modal'

export function RepairAoci({ onClose }: { onClose: () => void }) {
  return (
    <Modal title={shared('action.repair_aoci')} onClose={onClose}>
      <Installer repair />
    </Modal>
  )
}
