import { Component, type ReactNode } from 'react'
import { faultOf } from '../api/client'
import type { FaultError } from '../api/types.gen'
import { Fault } from '../ui/feedback'

/** Shows why a screen could not be loaded or drawn, in place of a blank window. */
export class Boundary extends Component<{ children: ReactNode }, { fault?: FaultError }> {
  state: { fault?: FaultError } = {}

  static getDerivedStateFromError(error: unknown) {
    return { fault: faultOf(error) }
  }

  render() {
    return this.state.fault ? <Fault fault={this.state.fault} retry={() => location.reload()} /> : this.props.children
  }
}
