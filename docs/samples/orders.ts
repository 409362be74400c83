// Written by `rehearsal types`. Run it again instead of editing this file.

import type { Item } from 'choreo-rehearsal';

export interface Orders {
  /** Takes an order, and gives its number. */
  placeOrder: {
    request: PlaceOrderRequestInput | Item;
    args: [line: readonly (LineInput | Item)[], payment: CardInput | InvoiceInput | Item, note?: string | Item | undefined];
    received: PlaceOrderRequest;
    response: PlaceOrderResponse;
    reply: PlaceOrderResponseInput | Item;
    faults: Record<never, never>;
  };
  getStatus: {
    request: GetStatusRequestInput | Item;
    args: [orderId: number | `${number}` | bigint | Item];
    received: GetStatusRequest;
    response: GetStatusResponse;
    reply: 'open' | 'shipped' | Item | GetStatusResponseInput;
    faults: { UnknownOrder: number | `${number}` | bigint | Item | GetStatusFaultUnknownOrderInput };
  };
}

export interface PlaceOrderRequestInput {
  line: readonly (LineInput | Item)[];
  payment: CardInput | InvoiceInput | Item;
  note?: string | Item | undefined;
}

export interface LineInput {
  sku: string | Item;
  quantity: number | Item;
}

export interface CardInput {
  '@xsi:type': 'Card' | Item;
  holder: string | Item;
}

export interface InvoiceInput {
  '@xsi:type': 'Invoice' | Item;
  due: string | Date | Item;
}

export interface PlaceOrderRequest {
  line: Line[];
  payment: Card | Invoice;
  note?: string;
}

export interface PlaceOrderResponse {
  orderId: number | `${number}`;
  total: number | `${number}`;
}

export interface PlaceOrderResponseInput {
  orderId: number | `${number}` | bigint | Item;
  total: number | `${number}` | bigint | Item;
}

export interface GetStatusRequestInput {
  orderId: number | `${number}` | bigint | Item;
}

export interface GetStatusFaultUnknownOrderInput {
  orderId: number | `${number}` | bigint | Item;
}

export interface GetStatusRequest {
  orderId: number | `${number}`;
}

export interface GetStatusResponse {
  status: 'open' | 'shipped';
}

export interface GetStatusResponseInput {
  status: 'open' | 'shipped' | Item;
}

export interface Line {
  sku: string;
  quantity: number;
}

export interface Card {
  '@xsi:type': 'Card';
  holder: string;
}

export interface Invoice {
  '@xsi:type': 'Invoice';
  due: string;
}
